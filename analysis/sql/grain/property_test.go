package grain_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/grain"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

var queries = flag.Uint64("queries", 200, "random queries in each property test")

// table has the columns a, b, c and row. Its key is as a test declares it: one column may hold several nulls.
type table struct {
	name         string
	key, notNull facts.Names
}

var tables = []table{
	{name: "loose"},
	{name: "by_a", key: facts.Names{"a"}, notNull: facts.Names{"a"}},
	{name: "by_a_or_null", key: facts.Names{"a"}},
	{name: "by_b", key: facts.Names{"b"}, notNull: facts.Names{"b", "c"}},
	{name: "by_ab", key: facts.Names{"a", "b"}},
	{name: "by_ab_full", key: facts.Names{"a", "b"}, notNull: facts.Names{"a", "b"}},
}

func infer(t *testing.T, query string) *grain.Result {
	catalog := func(written string) *bind.Table {
		of := tables[slices.IndexFunc(tables, func(each table) bool { return each.name == written })]
		signature := &bind.Signature{Closed: true, Rows: &facts.Facts{NotNull: of.notNull}}
		for _, name := range []string{"a", "b", "c", "row"} {
			signature.Columns = append(signature.Columns, bind.Column{Name: name, Type: types.Of(types.Integer)})
		}
		if !strings.Contains(query, ".row") {
			signature.Columns = signature.Columns[:3]
		}
		if of.key != nil {
			signature.Rows.Keys = []facts.Key{{Columns: of.key, NullsRepeat: len(of.key) == 1, Because: facts.Reason{What: "a test"}}}
		}
		return &bind.Table{Node: project.ID(written), Name: written, Identifier: written, Signature: signature}
	}
	tree := syntax.Parse(query, duckdb.Dialect.Grammar)
	if len(tree.Errors) > 0 {
		t.Fatalf("%s\n%s", query, tree.Errors[0].Message)
	}
	return grain.Of(bind.Bind(bind.Input{Tree: tree, SQL: query, Dialect: duckdb.Dialect, Catalog: catalog}).Info)
}

// rows are random, with values so few that they often meet.
func (of table) rows(r *rand.Rand, tries, values int) (rows []string) {
	seen, usual := map[string]bool{}, r.IntN(2*values)
	for range tries {
		row, key := map[string]string{}, ""
		for _, name := range []string{"a", "b", "c"} {
			if row[name] = fmt.Sprint(r.IntN(values)); !of.notNull.Has(name) && r.IntN(4) == 0 {
				row[name] = "null"
			}
			if of.key.Has(name) {
				key += row[name] + " "
			} else if usual < values && r.IntN(4) > 0 {
				row[name] = fmt.Sprint(usual) // Chains of joins need many rows that are alike.
			}
		}
		if !seen[key] || of.key == nil || key == "null " {
			rows = append(rows, fmt.Sprintf("(%s, %s, %s, %d)", row["a"], row["b"], row["c"], len(rows)))
		}
		seen[key] = true
	}
	return rows
}

// load fills a schema for each set of data, and returns their names.
func load(t *testing.T, s *engine.Session, count int, columns string, size func(set int) (tries, values int)) (schemas []string) {
	for set := range count {
		schema, r := fmt.Sprint("set", set), rand.New(rand.NewPCG(uint64(set), 1))
		enginetest.Rows(t, s, "create schema "+schema)
		for _, of := range tables {
			name := schema + "." + of.name
			tries, values := size(set)
			rows := append(of.rows(r, tries, values), "(0, 0, 0, -1)") // The last gives the columns their types.
			enginetest.Rows(t, s, fmt.Sprintf("create table %s as select %s from (values %s) t(a, b, c, n) where n >= 0", name, columns, strings.Join(rows, ", ")))
		}
		schemas = append(schemas, schema)
	}
	return schemas
}

var tableName = regexp.MustCompile(`\b(loose|by_\w+)`)

func in(schema, query string) string { return tableName.ReplaceAllString(query, schema+".$1") }

func TestInferredFactsHoldOnDuckDB(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, "duckdb").Open(t)
	schemas := load(t, s, 12, "a, b, c", func(set int) (int, int) { return set, 2 + set%2 })
	keys := 0
	for seed := range *queries {
		query := newRandom(seed).query()
		known := infer(t, query).Facts()
		keys += len(known.Keys)
		for i := 0; i < 3 && !known.IsEmpty(); i++ {
			schema := schemas[(int(seed)+i*5)%len(schemas)]
			rows := enginetest.Rows(t, s, "select coalesce(a::text, '?'), coalesce(b::text, '?'), coalesce(c::text, '?') from ("+in(schema, query)+")")
			if broken := breach(known, rows); broken != "" {
				t.Errorf("seed %d, in %s: %s\n%s\n%q", seed, schema, broken, query, rows)
			}
		}
	}
	if t.Logf("%d keys in %d queries", keys, *queries); keys < int(*queries)/3 {
		t.Error("too few keys were inferred for the test to mean much")
	}
}

func breach(known *facts.Facts, rows []string) string {
	cells := func(row string, columns facts.Names) (picked []string) {
		for _, column := range columns {
			picked = append(picked, strings.Split(row, "|")[column[0]-'a'])
		}
		return picked
	}
	for _, key := range known.Keys {
		seen := map[string]bool{}
		for _, row := range rows {
			values := cells(row, key.Columns)
			if seen[fmt.Sprint(values)] && (!key.NullsRepeat || !slices.Contains(values, "?")) {
				return fmt.Sprintf("%s is no key (nulls may repeat: %t)", key.Columns, key.NullsRepeat)
			}
			seen[fmt.Sprint(values)] = true
		}
	}
	for _, row := range rows {
		if slices.Contains(cells(row, known.NotNull), "?") {
			return "one of " + known.NotNull.String() + " is null"
		}
	}
	return ""
}

func TestEachFanOutHappensOnSomeData(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, "duckdb").Open(t)
	schemas := load(t, s, 60, "a, b, c, n as row", func(set int) (int, int) { return 30, 2 + set%2 })
	found := 0
	for seed := range *queries {
		query := newRandom(seed).sumOverJoins()
		if len(infer(t, query).FanOuts) == 0 {
			continue
		}
		found++
		counting := regexp.MustCompile(`sum\((.*?)\)`).ReplaceAllString(query, "count($1) - count(distinct $1)")
		repeats := func(schema string) bool {
			return slices.ContainsFunc(enginetest.Rows(t, s, in(schema, counting)), func(copies string) bool { return copies != "0" })
		}
		if !slices.ContainsFunc(schemas, repeats) {
			t.Errorf("seed %d: no row is repeated in\n%s", seed, query)
		}
	}
	if t.Logf("%d fan-outs in %d queries", found, *queries); found < int(*queries)/10 {
		t.Error("too few were found for the test to mean much")
	}
}
