package runner

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

// clockChanges are instants at which a zone's clocks go back or forward: by an hour, by half of one, and at midnight.
var clockChanges = []struct{ zone, at string }{
	{"America/New_York", "2025-11-02 06:00:00"}, {"America/New_York", "2025-03-09 07:00:00"},
	{"Australia/Lord_Howe", "2025-04-05 15:00:00"}, {"America/Santiago", "2025-04-06 03:00:00"},
	{"America/Havana", "2025-03-09 05:00:00"}, {"Europe/Berlin", "2025-10-26 01:00:00"},
}

const (
	// lateBy is the most that a row arrives late by, and so each model's lookback.
	lateBy = 40 * time.Minute

	timedRows = "select seq, seen, id, size from " + bothInputs
	timedLast = "select seq, seen, id, size from (select u.*, row_number() over (partition by id order by seen desc nulls last, seq desc) as n " +
		"from " + bothInputs + ") numbered where n = 1"
)

func timedTotals(cursor string) string {
	return "select max(seq) as seq, " + cursor + " as seen, count(*) as id, sum(size) as size from " + bothInputs + " group by 2"
}

func byGrain(grain string) string {
	return "cursor='seen', cursor_type='timestamp', cursor_inputs={'a': 'seen', 'b': 'seen'}, lookback='40m', cursor_grain='" + grain + "'"
}

// timedModels are models, by name, as their settings and their query. Those that append never see a row change.
var timedModels = map[string][2]string{
	"append_rows":     {"'append', " + byGrain("second"), "select seq, seen, id, 0 as size from " + bothInputs},
	"replace_rows":    {"'delete_insert', " + byGrain("minute"), timedRows},
	"replace_by_key":  {"'delete_insert', unique_key='seq', " + byGrain("second"), timedRows},
	"replace_batches": {"'delete_insert', " + byGrain("hour") + inBatches + "'4mo'", timedRows},
	"replace_moved":   {"'delete_insert', " + byGrain("second"), "select seq, seen + interval '5 hours' as seen, id, size from " + bothInputs},
	"merge_rows":      {"'merge', unique_key='seq', " + byGrain("hour"), timedRows},
	"merge_last":      {"'merge', unique_key='id', " + byGrain("second"), timedLast},
	"hourly":          {"'delete_insert', " + byGrain("hour"), timedTotals("date_trunc('hour', cast(seen as timestamp))")},
	"daily":           {"'merge', unique_key='seen', " + byGrain("day"), timedTotals("cast(seen as date)")},
	"daily_in_utc":    {"'delete_insert', " + byGrain("day"), timedTotals("cast(seen at time zone 'UTC' as date)")},
}

// TestIncrementalEqualsFullRefreshInAnyZone plays random histories across a change of the clocks. Rows arrive in order,
// late, with no time or dated far ahead, and the latest ones change. The tables are compared after every run.
func TestIncrementalEqualsFullRefreshInAnyZone(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
				change := clockChanges[seed%uint64(len(clockChanges))]
				at, err := time.Parse(time.DateTime, change.at)
				must(t, err)
				playNight(t, inZone(t, target, change.zone), rand.New(rand.NewPCG(seed, 1)), at)
			}, "duckdb", "postgres")
		})
	}
}

// inZone gives the target's connections a time zone.
func inZone(t *testing.T, target enginetest.Target, zone string) enginetest.Target {
	if target.Adapter == "duckdb" {
		return target.Setting(t, "settings", data.Map{{Key: "TimeZone", Value: zone}})
	}
	target.With(t, func(s *engine.Session) {
		must(t, s.ExecAll(t.Context(), "create role "+target.Schema+" login superuser", "alter role "+target.Schema+" set timezone = '"+zone+"'"))
	})
	return target.Setting(t, "user", target.Schema)
}

func playNight(t *testing.T, target enginetest.Target, random *rand.Rand, change time.Time) {
	files := map[string]string{}
	for name, model := range timedModels {
		files["models/"+name+".sql"] = "{{ config(materialized='incremental', incremental_strategy=" + model[0] + ") }}\n" + model[1]
		// A view of the same query is what a full refresh would give, once both inputs have reached the same time.
		files["models/"+name+"_whole.sql"] = model[1]
	}
	s := load(t, target, files)
	feed := &timedFeed{Rand: random, now: change.Add(-2 * time.Hour)}
	for step := range 6 {
		target.With(t, func(session *engine.Session) {
			if step == 0 {
				must(t, session.CreateSchema(t.Context(), session.Home))
				const columns = " (seq integer, seen timestamptz, id integer, size integer)"
				must(t, session.ExecAll(t.Context(), "create table "+target.Schema+".a"+columns, "create table "+target.Schema+".b"+columns))
			}
			must(t, session.ExecAll(t.Context(), strings.ReplaceAll(feed.next(session), "$S", target.Schema)))
		})
		for _, result := range build(t, s, Options{}).Results {
			if result.Err != nil {
				t.Fatalf("step %d: %s: %s", step, result.Name, result.Message)
			}
		}
		target.With(t, func(session *engine.Session) {
			for name := range timedModels {
				query := fmt.Sprintf("select * from %[1]s.%[2]s except all select * from %[1]s.%[2]s_whole", target.Schema, name)
				extra := enginetest.Rows(t, session, query)
				query = fmt.Sprintf("select * from %[1]s.%[2]s_whole except all select * from %[1]s.%[2]s", target.Schema, name)
				if missing := enginetest.Rows(t, session, query); len(extra)+len(missing) > 0 {
					t.Errorf("step %d: %s has %q too many, and lacks %q", step, name, extra, missing)
				}
			}
		})
	}
}

// timedFeed writes the same times to both inputs, so that neither waits for the other.
type timedFeed struct {
	*rand.Rand
	now time.Time
	seq int
}

func (f *timedFeed) next(s *engine.Session) (statements string) {
	literal := func(at time.Time) string { return s.LiteralAs(at, types.TimestampTZ) }
	insert := func(seen string) {
		for _, input := range []string{"a", "b"} {
			f.seq++
			statements += fmt.Sprintf("insert into $S.%s values (%d, %s, %d, 1);", input, f.seq, seen, f.IntN(6))
		}
	}
	earliest := f.now.Add(-lateBy)
	statements = fmt.Sprintf("update $S.a set size = size + 1 where seq %% 3 = %d and (seen >= %s or seen is null);", f.IntN(3), literal(earliest))
	insert(literal(earliest.Add(time.Duration(f.IntN(5)) * lateBy / 4)))
	for range 1 + f.IntN(3) {
		f.now = f.now.Add(time.Duration(5+f.IntN(30)) * time.Minute)
		insert(literal(f.now))
	}
	switch f.IntN(5) {
	case 0:
		insert("null")
	case 1:
		insert(literal(time.Now().AddDate(0, 0, 3).Truncate(time.Hour)))
	}
	return statements
}
