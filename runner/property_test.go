package runner

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel/analysis/diag"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
	"runnel/runner/outcome"
)

var histories = flag.Uint64("histories", 2, "random histories for each engine in TestIncrementalEqualsFullRefresh")

const (
	bothInputs = "(select * from {{ source('raw', 'a') }} union all select * from {{ source('raw', 'b') }}) u"
	bySeq      = "cursor='seq', cursor_type='integer', cursor_inputs={'a': 'seq', 'b': 'seq'}"
	byTime     = "cursor='seen', cursor_type='timestamp', cursor_grain='day', cursor_inputs={'a': 'seen', 'b': 'seen'}"
	inBatches  = ", incremental_mode='microbatch', microbatch_strategy='watermark', cursor_watermark_mode='all', batch_size="

	everyRow = "select seq, seen, id, size, random() as luck from " + bothInputs
	totals   = "select seq, max(seen) as seen, count(*) as id, sum(size) as size from " + bothInputs + " group by seq"
	latest   = "select seq, seen, id, size from (select u.*, row_number() over (partition by id order by seq desc, seen desc, coalesce(size, 0) desc) as n from " +
		bothInputs + ") numbered where n = 1"
)

// strategies are models, by name, as their settings and their query.
var strategies = map[string][2]string{
	"append_by_seq":      {"'append', " + bySeq, everyRow},
	"append_by_time":     {"'append', lookback='2d', " + byTime, everyRow},
	"append_by_key":      {"'append', unique_key=['seen', 'id', 'size'], " + bySeq, everyRow},
	"append_in_batches":  {"'append', " + byTime + inBatches + "'2d'", everyRow},
	"replace_totals":     {"'delete_insert', " + bySeq, totals},
	"replace_by_time":    {"'delete_insert', " + byTime, everyRow},
	"replace_by_key":     {"'delete_insert', unique_key='id', " + bySeq, latest},
	"replace_in_batches": {"'delete_insert', " + bySeq + inBatches + "'3'", totals},
	"merge_totals":       {"'merge', unique_key='seq', lookback='1s', " + bySeq, totals},
	"merge_latest":       {"'merge', unique_key='id', " + bySeq, latest},
	"merge_in_batches":   {"'merge', unique_key='id', " + byTime + inBatches + "'3d'", latest},
}

// TestIncrementalEqualsFullRefresh plays random histories: rows arrive on the window's edge and past it, with repeats
// and nulls; inputs lag or stay empty; runs fail a test after their write, or are repeated.
func TestIncrementalEqualsFullRefresh(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) { playHistory(t, target, rand.New(rand.NewPCG(seed, 0))) },
				"duckdb", "sqlite", "postgres")
		})
	}
}

func playHistory(t *testing.T, target enginetest.Target, random *rand.Rand) {
	files := map[string]string{}
	for name, model := range strategies {
		files["models/"+name+".sql"] = "{{ config(materialized='incremental', incremental_strategy=" + model[0] + ") }}\n" + model[1]
		files["tests/"+name+"_is_lucky.sql"] = "-- {{ ref('" + name + "') }}\nselect * from {{ target.schema }}.mishaps"
	}
	s := load(t, target, files)
	exec := func(statements func(*engine.Session) string) {
		target.With(t, func(session *engine.Session) {
			must(t, session.CreateSchema(t.Context(), session.Home))
			must(t, session.ExecAll(t.Context(), strings.ReplaceAll(statements(session), "$S", target.Schema)))
		})
	}
	exec(func(*engine.Session) string {
		const columns = " (seq integer, seen timestamp, id integer, size integer);"
		return "create table $S.a" + columns + "create table $S.b" + columns + "create table $S.mishaps (n integer)"
	})
	reached := map[string]int{}
	for step := range 7 {
		last := step == 6
		fails := !last && random.IntN(4) == 0
		exec(func(session *engine.Session) string {
			statements := "delete from $S.mishaps;" + arrivals(session, random, reached, last)
			if fails {
				statements += "insert into $S.mishaps values (1)"
			}
			return statements
		})
		before := contents(t, target)
		for _, result := range build(t, s, Options{}).Results {
			if result.Status != outcome.Success && (!fails || result.Status == outcome.Error && result.Code != diag.TestFailed) {
				t.Fatalf("step %d: %s: %s", step, result.Name, result.Message)
			}
		}
		if fails {
			expectSame(t, "after a failed run", contents(t, target), before)
		}
	}
	incrementally := contents(t, target)
	if report := build(t, s, Options{FullRefresh: true}); report.Failed() || len(incrementally) != len(strategies) {
		t.Fatalf("%d tables have rows; the full refresh gave %s", len(incrementally), statuses(report))
	}
	expectSame(t, "against a full refresh", incrementally, contents(t, target))
}

// arrivals adds rows to some inputs, or to all, each at or after the position that the input has reached.
func arrivals(s *engine.Session, random *rand.Rand, reached map[string]int, everywhere bool) (statements string) {
	for _, input := range []string{"a", "b"} {
		count := max(random.IntN(8)-3, 0)
		if everywhere {
			count++
		}
		for range count {
			reached[input] += max(random.IntN(5)-2, 0)
			seen := time.Date(2026, 1, 30+reached[input], 12*random.IntN(2), 0, 0, 0, time.UTC)
			values := []string{"null", "1", "2"}
			statements += fmt.Sprintf("insert into $S.%s values (%d, %s, %s, %s);",
				input, reached[input], s.Literal(seen), values[random.IntN(3)], values[random.IntN(3)])
		}
	}
	return statements
}

// contents has the sorted rows of each model that has any.
func contents(t *testing.T, target enginetest.Target) map[string][]string {
	tables := map[string][]string{}
	target.With(t, func(s *engine.Session) {
		kinds, err := s.List(t.Context(), s.Home)
		must(t, err)
		for name := range strategies {
			if kinds[name] == engine.Missing {
				continue
			}
			if rows := enginetest.Rows(t, s, "select seq, cast(seen as text), id, size from "+target.Schema+"."+name); len(rows) > 0 {
				tables[name] = slices.Sorted(slices.Values(rows))
			}
		}
	})
	return tables
}

func expectSame(t *testing.T, when string, got, want map[string][]string) {
	t.Helper()
	for name := range strategies {
		if !slices.Equal(got[name], want[name]) {
			t.Errorf("%s %s:\ngot  %q\nwant %q", name, when, got[name], want[name])
		}
	}
}
