package all_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

// TestBinderAgreesWithEngines runs the binder's cases: an engine rejects just those with an error, and names the columns alike.
func TestBinderAgreesWithEngines(t *testing.T) {
	cases := bindtest.Read(t, "../../../analysis/sql/bind/testdata")
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := target.Open(t)
		for _, c := range cases {
			if c.Dialect != s.Dialect || notForEngines.MatchString(c.SQL) {
				continue
			}
			result := lint.Query(bindtest.Input(c.SQL, c.Dialect))
			certain := slices.ContainsFunc(result.Problems, func(p bind.Problem) bool { return p.Severity == diag.Error })
			doubtful := slices.ContainsFunc(result.Problems, func(p bind.Problem) bool { return p.Severity == diag.Warning })
			_, err := s.CreateTableAs(t.Context(), named("made"), withTables(c.Dialect)+" select * from ("+c.SQL+") as q")
			if certain != (err != nil) && !doubtful && !notAboutNames.MatchString(fmt.Sprint(err)) {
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

var (
	notForEngines = regexp.MustCompile(`open\d|listed|__runnel|somewhere|some_aggregate|-- broken|rowid|\$path`)
	notAboutNames = regexp.MustCompile(`is not supported|name not specified`)
)

// withTables defines the cases' tables as empty CTEs.
func withTables(d *dialect.Dialect) string {
	var ctes []string
	for name, columns := range bindtest.Tables {
		items := []string{}
		for _, column := range columns {
			column, written, _ := strings.Cut(column, " ")
			spelled := duckdb.Dialect.Types.Parse(written).Spell(d.Types)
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
		return mine.Name == actual.Name && (c.Dialect == sqlite.Dialect || !types.Differ(mine.Type, c.Dialect.Types.Parse(actual.Type)))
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

var literals = []string{"1", "1000", "5000000000", "1.50", "1e3", "'1'", "null"}

// TestTypesAgreeWithEngines checks the type of each operator over the samples, wherever we claim to know it.
func TestTypesAgreeWithEngines(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		oracle := newTypeOracle(t, target.Open(t))
		for _, x := range oracle.operands {
			for _, y := range slices.Concat(oracle.operands, literals) {
				for _, form := range []string{"%s + %s", "%s - %s", "%s * %s", "%s / %s", "coalesce(%s, %s)", "%s from samples union all select %s"} {
					oracle.check(fmt.Sprintf(form, x, y))
				}
			}
		}
	}, "duckdb", "postgres")
}

type typeOracle struct {
	*engine.Session
	t         *testing.T
	signature *bind.Signature
	operands  []string
	// with defines the table "samples".
	with string
}

func newTypeOracle(t *testing.T, s *engine.Session) *typeOracle {
	o := &typeOracle{Session: s, t: t, signature: &bind.Signature{Closed: true}}
	var items []string
	for name, written := range samples {
		sample := duckdb.Dialect.Types.Parse(written)
		item := fmt.Sprintf("cast(null as %s) as %s", sample.Spell(s.Dialect.Types), name)
		if _, err := s.Describe(t.Context(), "select "+item); err == nil && s.Dialect.Types.Parse(sample.Spell(s.Dialect.Types)) == sample {
			items, o.operands = append(items, item), append(o.operands, name)
			o.signature.Columns = append(o.signature.Columns, bind.Column{Name: name, Type: sample})
		}
	}
	o.with = "with samples as (select " + strings.Join(items, ", ") + ") "
	if s.Dialect == duckdb.Dialect {
		// A table is quicker to bind.
		must(t, s.ExecAll(t.Context(), "create temporary table samples as "+o.with+"from samples"))
		o.with = ""
	}
	return o
}

// check compares the type of a select item.
func (o *typeOracle) check(item string) {
	query := "select " + item + " from samples"
	ours := bind.Bind(bind.Input{
		Tree: syntax.Parse(query, o.Dialect.Grammar), SQL: query, Dialect: o.Dialect,
		Catalog: func(string) *bind.Table { return &bind.Table{Signature: o.signature} },
	}).Signature.Columns[0].Type
	if !ours.Known() {
		return
	}
	columns, err := o.Describe(o.t.Context(), o.with+query)
	if err != nil {
		return
	}
	theirs := o.Dialect.Types.Parse(columns[0].Type)
	precision, _ := ours.Digits()
	if exact := o.Dialect == duckdb.Dialect && ours.Complete(); types.Differ(ours, theirs) || ours != theirs && (exact || precision > 0) {
		o.t.Errorf("%s: ours is %s, the engine's %s", item, ours, columns[0].Type)
	}
}
