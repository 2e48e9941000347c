package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	compiler "runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
	"runnel/runner/engine/enginetest"
	"runnel/runner/history"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// load writes files into a target's project, which has the sources raw.a and raw.b, and compiles it.
func load(t *testing.T, target enginetest.Target, files map[string]string) *snapshot.Snapshot {
	t.Helper()
	files["dbt_project.yml"] = "name: shop\nprofile: test\n"
	files["models/raw.yml"] = "sources: [{name: raw, schema: '{{ target.schema }}', tables: [{name: a}, {name: b}]}]\n"
	for name, content := range files {
		path := filepath.Join(target.Root, name)
		must(t, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)))
	}
	s, err := compiler.Load(t.Context(), target.Root, project.Options{})
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// build runs the whole project, unless the options have nodes.
func build(t *testing.T, s *snapshot.Snapshot, options Options) *outcome.Report {
	t.Helper()
	if options.Open = all.Open; options.Nodes == nil {
		options.Nodes = s.Nodes()
	}
	report, err := Build(t.Context(), s, options)
	must(t, err)
	return report
}

func statuses(report *outcome.Report) string {
	var words []string
	for _, result := range report.Results {
		words = append(words, result.Name+":"+string(result.Status)+strings.Repeat("+", max(result.Attempts-1, 0)))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func model(s *snapshot.Snapshot, name string) *snapshot.Node { return s.Named(project.Model, name)[0] }

func TestOnlyEngineErrorsAreRetried(t *testing.T) {
	target := enginetest.New(t, "sqlite")
	s := load(t, target, map[string]string{
		"models/late.sql":     "select * from {{ source('raw', 'a') }}",
		"models/mistyped.sql": "select * from {{ ref('lat') }}",
		"models/raising.sql":  "{% if execute %}{{ exceptions.raise_compiler_error('no') }}{% endif %}",
		"tests/failing.sql":   "select 1",
	})
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		report := build(t, s, Options{
			Limits: map[project.Kind]schedule.Limits{project.Model: {Attempts: 5, Interval: 10 * time.Minute}},
			Progress: func(event Event) {
				if event.Kind == Notice && time.Since(start) > 0 {
					target.With(t, func(s *engine.Session) { must(t, s.ExecAll(t.Context(), "create table a (n integer)")) })
				}
			},
		})
		if got, want := statuses(report), "failing:error late:success++ mistyped:error raising:error"; got != want || time.Since(start) != 20*time.Minute {
			t.Errorf("got %s after %v, want %s after 20m", got, time.Since(start), want)
		}
	})
}

func TestRunLimit(t *testing.T) {
	longer := map[project.Kind]schedule.Limits{project.Seed: {MaxRuntime: 9 * time.Hour}}
	for want, options := range map[time.Duration]Options{4 * time.Hour: {}, 9 * time.Hour: {Limits: longer}, time.Hour: {Limits: longer, MaxRuntime: time.Hour}} {
		if got := options.runLimit(); got != want {
			t.Errorf("%+v: got %v, want %v", options, got, want)
		}
	}
}

// endless runs on any engine until it is cancelled.
const endless = `{{ config(materialized='table') }}
with recursive n(i) as (select 1 union all select 1 from n) select count(*) as c from n`

func TestFailFastCancelsRunningQueries(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := load(t, target, map[string]string{"models/endless.sql": endless, "models/wrong.sql": "select no_such_function(1) as n"})
		if got, want := statuses(build(t, s, Options{FailFast: true})), "endless:cancelled wrong:error"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}, "duckdb", "postgres")
}

func TestAnAssetPastItsTimeLimitFails(t *testing.T) {
	s := load(t, enginetest.New(t, "duckdb"), map[string]string{"models/endless.sql": endless})
	result := build(t, s, Options{Limits: map[project.Kind]schedule.Limits{project.Model: {MaxRuntime: time.Millisecond}}}).Results[0]
	if result.Status != outcome.Error || result.Message != "passed its time limit of 1ms" {
		t.Errorf("got %s: %s", result.Status, result.Message)
	}
}

func TestTestsThatSpanModelsHoldBackTheirCommonReaders(t *testing.T) {
	s := load(t, enginetest.New(t, "sqlite"), map[string]string{
		"models/a.sql": "select 1 as n", "models/b.sql": "select 2 as n",
		"models/of_a.sql":    "select * from {{ ref('a') }}",
		"models/of_both.sql": "select * from {{ ref('of_a') }} union all select * from {{ ref('b') }}",
		"tests/same.sql":     "select * from {{ ref('a') }} except select * from {{ ref('b') }}",
	})
	if got, want := statuses(build(t, s, Options{})), "a:success b:success of_a:success of_both:skipped same:error"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASourceWaitsForTheSeedThatMakesItsTable(t *testing.T) {
	s := load(t, enginetest.New(t, "sqlite"), map[string]string{"seeds/a.csv": "n\n1\n", "models/m.sql": "select * from {{ source('raw', 'a') }}"})
	if got, want := statuses(build(t, s, Options{})), "a:success m:success"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAModelNeverReplacesItsOwnSource(t *testing.T) {
	target := enginetest.New(t, "sqlite")
	target.With(t, func(s *engine.Session) { must(t, s.ExecAll(t.Context(), "create table a as select 1 as n")) })
	s := load(t, target, map[string]string{
		"models/none.sql": "select * from {{ source('raw', 'a') }} where n > 1",
		"models/a.sql":    "{{ config(materialized='table') }} select * from {{ ref('none') }}",
		// A source may name what a model builds, for others to read.
		"models/b.sql": "select 2 as n",
	})
	if got, want := statuses(build(t, s, Options{})), "a:error b:success none:success"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if rows := enginetest.Rows(t, target.Open(t), "select n from a"); !slices.Equal(rows, []string{"1"}) {
		t.Errorf("the source holds %v", rows)
	}
}

func TestACursorModelDoesNotRoundNewRows(t *testing.T) {
	target := enginetest.New(t, "duckdb")
	for _, step := range []struct{ fee, want string }{{"1.25", "m:success"}, {"1.5", "m:success"}, {"1.125", "m:error"}} {
		target.With(t, func(s *engine.Session) {
			must(t, s.ExecAll(t.Context(), "create schema if not exists "+target.Schema,
				"create or replace table "+s.Name(project.Relation{Identifier: "a"})+" as select 1 as n, "+step.fee+" as fee"))
		})
		s := load(t, target, map[string]string{
			"models/m.sql": "{{ config(materialized='incremental', cursor='n', cursor_type='integer') }} select * from {{ source('raw', 'a') }}",
		})
		if got := statuses(build(t, s, Options{})); got != step.want {
			t.Errorf("%s: got %s, want %s", step.fee, got, step.want)
		}
	}
}

func TestWhatATemplateRollsBackIsUndone(t *testing.T) {
	target := enginetest.New(t, "sqlite")
	target.With(t, func(s *engine.Session) { must(t, s.ExecAll(t.Context(), "create table a as select 1 as n")) })
	s := load(t, target, map[string]string{
		"models/hooked.sql": "{{ config(pre_hook={'sql': 'begin; delete from a; rollback', 'transaction': false}) }} select 1 as n",
		"models/asking.sql": "{% do run_query('begin; delete from a; rollback') %} select 1 as n",
	})
	if got, want := statuses(build(t, s, Options{})), "asking:success hooked:success"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if rows := enginetest.Rows(t, target.Open(t), "select n from a"); len(rows) != 1 {
		t.Errorf("the table holds %v", rows)
	}
}

func TestHistory(t *testing.T) {
	target := enginetest.New(t, "sqlite")
	files := map[string]string{"models/a.sql": "select 1 as n", "models/b.sql": "select * from {{ ref('a') }}"}
	expect := func(s *snapshot.Snapshot, name string, status outcome.Status, stale string) {
		t.Helper()
		log, err := ReadHistory(t.Context(), s)
		must(t, err)
		got := log.Of(t.Context(), model(s, name))
		if attempt := cmp.Or(got.Attempt, &history.Entry{}); attempt.Status != string(status) || got.Stale != stale || (got.Built != nil) != (status != "") {
			t.Errorf("%s: got %+v, stale %q", name, attempt, got.Stale)
		}
	}
	s := load(t, target, files)
	expect(s, "b", "", "")
	if _, err := os.Stat(filepath.Join(target.Root, engine.StateDir)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("reading the history created %s", engine.StateDir)
	}
	build(t, s, Options{})
	expect(s, "b", outcome.Success, "")
	build(t, s, Options{Nodes: []*snapshot.Node{model(s, "a")}})
	expect(s, "b", outcome.Success, "a was rebuilt")
	files["models/a.sql"] = "select missing as n"
	s = load(t, target, files)
	build(t, s, Options{})
	expect(s, "a", outcome.Error, "it changed since it was built")
	expect(s, "b", outcome.Success, "a is stale")
}

func TestNewerStateIsRefused(t *testing.T) {
	target := enginetest.New(t, "sqlite")
	s := load(t, target, map[string]string{"models/a.sql": "select 1 as n"})
	build(t, s, Options{})
	target.With(t, func(s *engine.Session) {
		must(t, s.ExecAll(context.Background(), "update runnel_state set version = 3"))
	})
	if _, err := Build(t.Context(), s, Options{Open: all.Open, Nodes: s.Nodes()}); err == nil || !strings.Contains(err.Error(), "has format 3") {
		t.Errorf("got %v", err)
	}
}

func TestHistoryFollowsTheFileOfAProjectWithNoProfile(t *testing.T) {
	root := t.TempDir()
	s := load(t, enginetest.Target{Root: root}, map[string]string{"models/one.sql": "select 1 as n"})
	stale := func() string {
		known, err := ReadHistory(t.Context(), s)
		must(t, err)
		return known.Of(t.Context(), model(s, "one")).Stale
	}
	if build(t, s, Options{}); stale() != "" {
		t.Errorf("after a build: %s", stale())
	}
	if must(t, os.Remove(filepath.Join(root, engine.ImplicitDatabase))); stale() != "the database file is gone" {
		t.Errorf("without the file: %q", stale())
	}
}

func TestAnImportThatRefusesAFullRefreshKeepsItsRows(t *testing.T) {
	target := enginetest.New(t, "sqlite")
	for _, rows := range []string{"n\n1\n", "n\n2\n"} {
		s := load(t, target, map[string]string{
			"data/c.csv": rows,
			"models/files.yml": `sources: [{name: files, schema: '{{ target.schema }}', tables: [
  {name: c, config: {full_refresh: false, meta: {import: {file: data/c.csv, cursor: "n"}}}}]}]`,
		})
		if got := statuses(build(t, s, Options{FullRefresh: true})); got != "files.c:success" {
			t.Fatalf("got %s", got)
		}
	}
	if rows := enginetest.Rows(t, target.Open(t), "select n from c order by n"); !slices.Equal(rows, []string{"1", "2"}) {
		t.Errorf("the table holds %v", rows)
	}
}

func TestAFreshnessLimitOfZeroCounts(t *testing.T) {
	target := enginetest.New(t, "sqlite")
	target.With(t, func(s *engine.Session) {
		must(t, s.ExecAll(t.Context(), "create table c as select '2020-01-01 00:00:00' as at"))
	})
	s := load(t, target, map[string]string{"models/old.yml": `sources: [{name: old, schema: '{{ target.schema }}', tables: [
  {name: c, config: {loaded_at_field: at, freshness: {error_after: {count: 0, period: day}}}}]}]`})
	if got, want := statuses(build(t, s, Options{Freshness: true})), "old.c:error"; got != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
