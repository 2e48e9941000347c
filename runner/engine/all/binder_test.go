package all_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/bind"
	"runnel/analysis/bind/bindtest"
	"runnel/analysis/diag"
	"runnel/analysis/dialect"
	"runnel/analysis/functions"
	"runnel/analysis/sql"
	"runnel/analysis/sqltype"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

// TestBinderAgreesWithEngines runs the binder's cases: an engine rejects just those with an error, and names the columns alike.
func TestBinderAgreesWithEngines(t *testing.T) {
	cases := bindtest.Read(t, "../../../analysis/bind/testdata")
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := target.Open(t)
		for _, c := range cases {
			if c.Dialect != s.Dialect || notForEngines.MatchString(c.SQL) {
				continue
			}
			result := bind.Bind(bindtest.Input(c.SQL, c.Dialect))
			certain := slices.ContainsFunc(result.Problems, func(p bind.Problem) bool { return p.Severity == diag.Error })
			doubtful := slices.ContainsFunc(result.Problems, func(p bind.Problem) bool { return p.Severity == diag.Warning })
			_, err := s.CreateTableAs(t.Context(), named("made"), withTables(c.Dialect)+" select * from ("+c.SQL+") as q")
			if certain != (err != nil) && !doubtful {
				t.Errorf("%s: %s\nengine: %v", c.Name, c.Marked, err)
			}
			if err != nil {
				continue
			}
			columns, err := s.Columns(t.Context(), named("made"))
			must(t, err)
			must(t, s.Drop(t.Context(), named("made")))
			if result.Signature.Closed {
				sameColumns(t, c, result.Signature.Columns, columns)
			}
		}
	})
}

var notForEngines = regexp.MustCompile(`open\d|listed|__runnel|somewhere|some_aggregate|-- broken|rowid|\$path`)

// withTables defines the cases' tables as empty CTEs.
func withTables(d *dialect.Dialect) string {
	var ctes []string
	for name, columns := range bindtest.Tables {
		items := []string{}
		for _, column := range columns {
			column, written, _ := strings.Cut(column, " ")
			spelled := sqltype.Parse(dialect.DuckDB, written).Spell(d)
			if strings.HasPrefix(spelled, "RECORD") {
				spelled = "json"
			}
			items = append(items, fmt.Sprintf("cast(null as %s) as %s", spelled, column))
		}
		if len(items) > 0 {
			ctes = append(ctes, fmt.Sprintf("%s as (select %s where 1 = 0)", name, strings.Join(items, ", ")))
		}
	}
	return "with " + strings.Join(ctes, ", ")
}

func sameColumns(t *testing.T, c bindtest.Case, ours []bind.Column, theirs []engine.Column) {
	t.Helper()
	agree := slices.EqualFunc(ours, theirs, func(mine bind.Column, actual engine.Column) bool {
		// SQLite's tables keep no exact types.
		return mine.Name == actual.Name && (c.Dialect == dialect.SQLite || !sqltype.Differ(mine.Type, sqltype.Parse(c.Dialect, actual.Type)))
	})
	if !agree {
		t.Errorf("%s: %s\n  ours %v\nengine %v", c.Name, c.SQL, ours, theirs)
	}
}

// samples are a column of each common type, and the literals whose types give way.
var samples = map[string]string{
	"i16": "smallint", "i32": "integer", "i64": "bigint", "i128": "hugeint", "d9": "decimal(9,2)", "d18": "decimal(18,3)",
	"d28": "decimal(28,6)", "f32": "float", "f64": "double", "txt": "varchar", "flag": "boolean", "dt": "date", "ts": "timestamp",
	"tz": "timestamptz", "span": "interval", "ints": "integer[]", "doc": "json",
}

var (
	literals = []string{"1", "1000", "5000000000", "1.50", "1e3", "'1'", "null"}
	// arguments are what is passed for a parameter of that name. Any other takes each sample in turn, or else a text.
	arguments = map[string]string{
		"part": "'month'", "lambda": "x -> x", "interval": "span", "width": "span", "fraction": "0.5", "condition": "flag", "count": "2",
		"n": "2", "start": "2", "length": "2", "places": "1", "index": "1", "buckets": "2", "offset": "1", "from": "1", "to": "2",
		"pattern": "'a'", "path": "'$.a'", "format": "'%Y'", "separator": "','", "group": "1", "field": "a := i32",
	}
)

// TestTypesAgreeWithDuckDB checks the type of each operator and listed function over the samples, wherever we claim to know it.
func TestTypesAgreeWithDuckDB(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, "duckdb").Open(t)
	var definitions, operands []string
	signature := &bind.Signature{Closed: true}
	for name, written := range samples {
		definitions, operands = append(definitions, name+" "+written), append(operands, name)
		signature.Columns = append(signature.Columns, bind.Column{Name: name, Type: sqltype.Parse(dialect.DuckDB, written)})
	}
	table := s.Name(named("samples"))
	must(t, s.ExecAll(t.Context(), "create table "+table+" ("+strings.Join(definitions, ", ")+")"))
	check := func(query string) bool {
		query = strings.ReplaceAll(query, "SAMPLES", table)
		ours := bind.Bind(bind.Input{
			Tree: sql.Parse(query, dialect.DuckDB), SQL: query, Dialect: dialect.DuckDB,
			Catalog: func(string) *bind.Table { return &bind.Table{Signature: signature} },
		}).Signature.Columns[0].Type
		if !ours.Known() {
			return true
		}
		columns, err := s.Describe(t.Context(), query)
		if err != nil {
			return false
		}
		if theirs := sqltype.Parse(dialect.DuckDB, columns[0].Type); ours != theirs && (ours.Complete() || sqltype.Differ(ours, theirs)) {
			t.Errorf("%s\nours %s, DuckDB's %s", query, ours, columns[0].Type)
		}
		return true
	}
	for _, x := range operands {
		for _, y := range slices.Concat(operands, literals) {
			for _, form := range []string{"%s + %s", "%s - %s", "%s * %s", "%s / %s", "coalesce(%s, %s)", "%s from SAMPLES union all select %s"} {
				check("select " + fmt.Sprintf(form, x, y) + " from SAMPLES")
			}
		}
	}
	for _, f := range functions.All(dialect.DuckDB) {
		accepted := f.Kind == functions.Table || f.Name == "array" || f.Name == "extract"
		for _, sample := range operands {
			accepted = f.Kind != functions.Table && check("select "+callOf(f, sample)+" from SAMPLES") || accepted
		}
		if !accepted && len(enginetest.Rows(t, s, "select 1 from duckdb_functions() where function_name = lower('"+f.Name+"')")) == 0 {
			t.Errorf("DuckDB has no function %s", f.Name)
		}
	}
}

func callOf(f *functions.Function, sample string) string {
	var args []string
	for _, param := range f.Params {
		if param == "..." || strings.HasSuffix(param, "?") && param != "places?" {
			continue
		}
		arg, found := arguments[strings.TrimSuffix(param, "?")]
		if !found {
			arg = sample
		}
		args = append(args, arg)
	}
	if f.Kind == functions.Window {
		return f.Name + "(" + strings.Join(args, ", ") + ") over ()"
	}
	return f.Name + "(" + strings.Join(args, ", ") + ")"
}
