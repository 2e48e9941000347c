package diff_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	gocmp "github.com/google/go-cmp/cmp"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/incremental"
	"runnel/runner/diff"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
	"runnel/runner/engine/enginetest"
)

var names = [...]string{"id", "part", "amount", "note", "day"}

// row has its values as text, in the order of names.
type row [len(names)]string

const null = "null"

var choices = [len(names)][]string{
	1: {"a", "b", "", "1:a"},
	2: {"0", "1", "-7", "250", null},
	3: {"", "x", "X", "x ", "it's", null},
	4: {"2026-01-31", "2026-02-01", null},
}

// scenario is a table, the rows that its model now gives, and the key to ask for.
type scenario struct {
	old, new []row
	key      []int
	// amountType is what the model casts its integers to.
	amountType types.Kind
}

// newScenario goes through every pairing of a key and a flaw as the seed rises.
func newScenario(seed uint64) scenario {
	random := rand.New(rand.NewPCG(seed, 1))
	pick := func(column int) string { return choices[column][random.IntN(len(choices[column]))] }
	fresh := func(id int) row { return row{fmt.Sprint(id), pick(1), pick(2), pick(3), pick(4)} }
	s := scenario{key: [][]int{{0}, {1, 0}, nil}[seed%3], amountType: []types.Kind{types.BigInt, types.Double, types.Decimal, types.Text}[random.IntN(4)]}
	for id := range 5 + random.IntN(20) {
		r := fresh(id)
		if id == 1 && seed%7 == 1 {
			r[0] = null
		}
		if id == 0 || random.IntN(6) > 0 {
			s.old = append(s.old, r)
		}
		for column := 2; column < len(r); column++ {
			if random.IntN(5) == 0 {
				r[column] = pick(column)
			}
		}
		if id == 0 || random.IntN(6) > 0 {
			s.new = append(s.new, r)
		}
	}
	nullKeyed := fresh(0)
	nullKeyed[0] = null
	switch added := fresh(100); seed % 7 {
	case 2:
		s.new = append(s.new, nullKeyed)
	case 3:
		s.old = append(s.old, s.old[0])
	case 4:
		s.new = append(s.new, s.new[0])
	case 5:
		s.new = append(s.new, added, added)
	case 6:
		s.new = append(s.new, nullKeyed, nullKeyed)
	}
	return s
}

// expect compares the rows in memory. An untyped engine keeps an integer as it is, whatever the scenario casts it to.
func (s scenario) expect() (matched bool, rows diff.Rows, changed []int64) {
	group := func(side []row, key []int) map[row][]row {
		groups := map[row][]row{}
		for _, r := range side {
			var k row
			for _, column := range key {
				k[column] = r[column]
			}
			groups[k] = append(groups[k], r)
		}
		return groups
	}
	old, now := group(s.old, s.key), group(s.new, s.key)
	if matched = s.key != nil && len(old) == len(s.old) && len(now) == len(s.new); !matched {
		old, now = group(s.old, []int{0, 1, 2, 3, 4}), group(s.new, []int{0, 1, 2, 3, 4})
	}
	changed = make([]int64, len(names))
	for key, before := range old {
		after := now[key]
		if len(after) == 0 || before[0] == after[0] {
			rows.Same += int64(min(len(before), len(after)))
			continue
		}
		rows.Changed++
		for column := range names {
			if before[0][column] != after[0][column] {
				changed[column]++
			}
		}
	}
	paired := rows.Same + rows.Changed
	rows.Added, rows.Removed = int64(len(s.new))-paired, int64(len(s.old))-paired
	return matched, rows, changed
}

func selectRows(db *engine.Database, rows []row) string {
	var selects []string
	for _, r := range rows {
		var items []string
		for column, kind := range []types.Kind{types.BigInt, types.Text, types.BigInt, types.Text, types.Date} {
			value := r[column]
			if value != null && kind != types.BigInt {
				value = db.Literal(value)
			}
			items = append(items, db.Cast(value, db.TypeName(kind))+" as "+names[column])
		}
		selects = append(selects, "select "+strings.Join(items, ", "))
	}
	return strings.Join(selects, " union all ")
}

// compare runs a model of some SQL against a table of some other.
func compare(t *testing.T, target enginetest.Target, name string, queries func(*engine.Database) (table, model string), key ...string) *diff.Result {
	t.Helper()
	var model string
	target.With(t, func(s *engine.Session) {
		var table string
		table, model = queries(s.Database)
		create := "create table " + s.Name(project.Relation{Identifier: name}) + " as " + table
		if err := cmp.Or(s.CreateSchema(t.Context(), project.Relation{}), s.ExecAll(t.Context(), create)); err != nil {
			t.Fatal(err)
		}
	})
	_ = os.Remove(target.Root + "/dbt_project.yml")
	files := fstest.MapFS{"dbt_project.yml": {Data: []byte("name: shop\nprofile: test")}, "models/" + name + ".sql": {Data: []byte(model)}}
	if err := os.CopyFS(target.Root, files); err != nil {
		t.Fatal(err)
	}
	s, err := incremental.Load(t.Context(), target.Root, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := diff.Compare(t.Context(), s, all.Open, diff.Request{Node: s.Named(project.Model, name)[0], Key: key, Samples: diff.DefaultSamples})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return result
}

func TestEqualsAComparisonInMemory(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		scenarios := uint64(21)
		if target.Adapter == "trino" {
			scenarios = 7 // Its statements are slow. These have each flaw once.
		}
		for seed := range scenarios {
			s := newScenario(seed)
			var key []string
			for _, column := range s.key {
				key = append(key, names[column])
			}
			retyped := false
			got := compare(t, target, fmt.Sprint("m", seed), func(db *engine.Database) (string, string) {
				retyped = s.amountType != types.BigInt && !db.Untyped
				amount := db.Cast("amount", db.TypeName(s.amountType))
				// No id is negative. The call keeps a key from being inferred.
				return selectRows(db, s.old), "select abs(id) as id, part, " + amount + " as amount, note, day from (" + selectRows(db, s.new) + ") given"
			}, key...)
			matched, rows, changed := s.expect()
			var gotChanged []int64
			for _, column := range got.Columns {
				gotChanged = append(gotChanged, column.Changed)
			}
			if wrong := gocmp.Diff([]any{matched, rows, changed, retyped}, []any{got.Matched, got.Rows, gotChanged, got.Columns[2].Change == diff.Retyped}); wrong != "" {
				t.Errorf("seed %d (-want +got):\n%s", seed, wrong)
			}
			s.checkSamples(t, seed, got)
		}
	})
}

func (s scenario) checkSamples(t *testing.T, seed uint64, result *diff.Result) {
	t.Helper()
	isAmong := func(values data.Map, side []row) bool {
		return slices.ContainsFunc(side, func(r row) bool {
			return r[0] == fmt.Sprint(cmp.Or[any](values.Get("id"), null)) && r[3] == cmp.Or[any](values.Get("note"), null)
		})
	}
	var shown int64
	for _, sample := range result.Samples {
		if shown++; sample.Change != diff.Added && !isAmong(sample.Old, s.old) || sample.Change != diff.Removed && !isAmong(sample.New, s.new) {
			t.Errorf("seed %d: no such rows: %v", seed, sample)
		}
	}
	const most = diff.DefaultSamples
	if rows := result.Rows; result.Matched && shown != min(rows.Added, most)+min(rows.Removed, most)+min(rows.Changed, most) {
		t.Errorf("seed %d: %d samples of %+v", seed, shown, rows)
	}
}

// Past a size, samples come from the keys that counting met.
func TestLargeTable(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		var numbers []string
		for n := range 50 {
			numbers = append(numbers, fmt.Sprintf("select %d as n", n))
		}
		const rows = 50 * 50 * 50
		all := "with d as (" + strings.Join(numbers, " union all ") + "), ids as (select a.n * 2500 + b.n * 50 + c.n as id from d a, d b, d c) "
		got := compare(t, target, "large", func(*engine.Database) (string, string) {
			return all + "select id, id % 7 as v from ids",
				all + "select id + 3 as id, case when id % 1001 = 5 then 9 else (id + 3) % 7 end as v from ids"
		}, "id")
		if want := (diff.Rows{Added: 3, Removed: 3, Changed: 125, Same: rows - 128}); got.Rows != want {
			t.Errorf("the rows are %+v, want %+v", got.Rows, want)
		}
		if len(got.Samples) != 3+3+diff.DefaultSamples || got.Samples[0].New.Int("v", 0) != 9 {
			t.Errorf("the samples are %v", got.Samples)
		}
	})
}

func TestNestedValues(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		queries := func(*engine.Database) (string, string) {
			return "select 1 as id, array[1, 2] as same, array[1] as retyped union all select 2, array[3], array[4]",
				"select 1 as id, array[1, 2] as same, 'one' as retyped union all select 2, array[3, 3], 'four'"
		}
		if got := compare(t, target, "keyed", queries, "id"); got.Columns[1].Changed != 1 || got.Columns[2].Changed != 2 {
			t.Errorf("the columns are %+v", got.Columns)
		}
		if got := compare(t, target, "whole", queries); got.Rows.Same != 0 || len(got.Samples) == 0 {
			t.Errorf("the rows are %+v", got.Rows)
		}
	}, "duckdb", "postgres", "trino")
}
