package functions

import (
	_ "embed"
	"strings"
	"sync"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/databricks"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialect/tsql"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/types"
)

var (
	//go:embed tables/scalar.txt
	scalars string
	//go:embed tables/aggregate.txt
	aggregates string
	//go:embed tables/window.txt
	windows string
	//go:embed tables/table.txt
	tableFunctions string
)

var dialectLetters = map[*dialect.Dialect]string{
	duckdb.Dialect: "d", sqlite.Dialect: "l", postgres.Dialect: "p", redshift.Dialect: "r", snowflake.Dialect: "s",
	bigquery.Dialect: "b", trino.Dialect: "t", databricks.Dialect: "k", clickhouse.Dialect: "c", tsql.Dialect: "q",
}

// tables reads each dialect's functions when they are first needed.
var tables = map[*dialect.Dialect]func() map[string]*Function{}

func init() {
	for _, d := range dialects.All {
		tables[d] = sync.OnceValue(func() map[string]*Function { return load(d) })
	}
	tables[dialects.Any] = sync.OnceValue(loadAny)
}

func load(d *dialect.Dialect) map[string]*Function {
	table := map[string]*Function{}
	for kind, lines := range [...]string{Scalar: scalars, Aggregate: aggregates, Window: windows, Table: tableFunctions} {
		for line := range strings.Lines(lines) {
			call, rest, _ := strings.Cut(line, " | ")
			letters, rest, _ := strings.Cut(rest, " | ")
			if letters != "*" && !strings.Contains(letters, dialectLetters[d]) {
				continue
			}
			names, params, _ := strings.Cut(call, "(")
			f := parse(d, Kind(kind), params, rest)
			for name := range strings.FieldsSeq(names) {
				f.Name = name
				table[strings.ToLower(name)] = new(f)
			}
		}
	}
	return table
}

func parse(d *dialect.Dialect, kind Kind, params, rest string) Function {
	results, description, _ := strings.Cut(rest, " | ")
	f := Function{Kind: kind, Description: strings.TrimSpace(description)}
	f.Params = strings.FieldsFunc(params, func(r rune) bool { return r == ',' || r == ' ' || r == ')' })
	for i, param := range f.Params {
		if param = strings.TrimSuffix(param, "?"); param == "part" || param == "word" {
			f.words |= 1 << i
		}
	}
	result, own := resultFor(d, results)
	if columns, isTable := strings.CutPrefix(result, "table "); isTable {
		for column := range strings.SplitSeq(columns, ", ") {
			name, written, _ := strings.Cut(column, " ")
			f.Columns = append(f.Columns, types.Field{Name: name, Type: parseType(d, written, true)})
			if written == "series" {
				f.Result.Rule = Series
			}
		}
		return f
	}
	rule, position, _ := strings.Cut(result, "@")
	if f.Result.Rule = ruleNames[rule]; f.Result.Rule == Fixed {
		f.Result.Type = parseType(d, result, own)
	} else if position != "" {
		f.Result.Argument = int(position[0] - '1')
	}
	return f
}

var ruleNames = map[string]Rule{
	"same": Same, "common": Common, "element": Element, "arrayof": ArrayOf, "sum": Sum, "average": Average, "median": Median,
	"rounded": Rounded, "moment": Moment, "part": Part, "joined": Joined,
}

// resultFor picks a dialect's result, and says whether it is an exception written for that dialect.
func resultFor(d *dialect.Dialect, results string) (result string, own bool) {
	result, exceptions, _ := strings.Cut(results, "; ")
	for exception := range strings.SplitSeq(exceptions, "; ") {
		if letters, other, _ := strings.Cut(exception, " "); strings.Contains(letters, dialectLetters[d]) {
			return other, true
		}
	}
	return result, false
}

// parseType reads a result, which is written as in DuckDB, and fits it to the types that an engine has.
func parseType(d *dialect.Dialect, written string, own bool) types.Type {
	t := duckdb.Dialect.Types.Parse(written)
	switch kind := t.Kind(); {
	case written == "decimal", d == snowflake.Dialect && kind.IsInteger():
		return types.Of(types.Decimal)
	case d == snowflake.Dialect && kind == types.Array:
		return types.Of(types.Array)
	case d == bigquery.Dialect && kind.IsInteger(), d == sqlite.Dialect && (kind.IsInteger() || kind == types.Bool):
		return types.Of(types.BigInt)
	case d == clickhouse.Dialect && !own && (kind == types.Bool || kind == types.BigInt):
		return types.Type{} // it has a width of its own for nearly each function
	}
	return t
}

// loadAny joins all the tables. A result stays known only where the first dialect that has the function
// and the others agree on the family of its type.
func loadAny() map[string]*Function {
	all := map[string]*Function{}
	for _, d := range dialects.All {
		for name, f := range tables[d]() {
			first := all[name]
			if first == nil {
				all[name] = new(*f)
				continue
			}
			first.words |= f.words
			if f.Kind == Aggregate {
				first.Kind = Aggregate
			}
			mine, theirs := first.Result, f.Result
			disagree := mine.Rule == Fixed && theirs.Type.Known() && mine.Type.Family() != theirs.Type.Family() ||
				mine.Rule != Fixed && theirs.Rule != Fixed && mine != theirs
			if disagree && d != sqlite.Dialect && d != clickhouse.Dialect {
				first.Result = Result{}
			}
			if len(first.Columns) != len(f.Columns) {
				first.Columns = nil
			}
		}
	}
	return all
}
