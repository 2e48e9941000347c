package main

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

// TestEngines is the conformance suite: each testdata/engines/*.txtar runs on every engine at hand.
//
// A script's project has the source "raw", with the tables a and b in the target's schema. Its commands are
//
//	sql STATEMENT...      runs statements
//	rows QUERY ROW...     expects these rows in any order, with | between cells
//
// in which $S is the schema, $TIME a timestamp's type, @"2026-01-31 08:00:00" a timestamp, and " stands for '.
// A line that starts with [duckdb], [sqlite], [postgres] or [trino] is for that engine.
func TestEngines(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/engines/*.txtar")
	for _, script := range scripts {
		name := strings.TrimSuffix(filepath.Base(script), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
				if !slices.Contains(particularToTrino, name) {
					enginetest.SkipTrinoIfShort(t, target.Adapter)
				}
				runOnEngine(t, target, script)
			})
		})
	}
}

// particularToTrino are the scripts that between them cover what Trino does in its own way: writing with no
// transaction, its MERGE, its values, and the properties, grants and views of its tables.
var particularToTrino = []string{
	"adapter_calls", "catalog", "cursor_null_key", "decoration", "exact_values", "failures", "incremental", "keeps_table",
	"materialized_view", "merge_columns", "overwrite", "read_only", "snapshots", "transactions", "trino_layout", "unit_tests",
}

var engineProject = map[string]string{
	"dbt_project.yml": "name: shop\nprofile: test\n",
	"models/raw.yml":  "sources: [{name: raw, schema: '{{ target.schema }}', tables: [{name: a}, {name: b}]}]\n",
}

func runOnEngine(t *testing.T, target enginetest.Target, script string) {
	testscript.Run(t, testscript.Params{
		Files: []string{script},
		Setup: func(env *testscript.Env) error {
			files := maps.Clone(engineProject)
			profiles, err := os.ReadFile(filepath.Join(target.Root, "profiles.yml"))
			files["profiles.yml"], target.Root = string(profiles), env.WorkDir
			maps.DeleteFunc(files, func(name, _ string) bool { _, err := os.Stat(filepath.Join(env.WorkDir, name)); return err == nil })
			writeFiles(t, env.WorkDir, files)
			env.Defer(func() { expectNoLeftovers(t, target) })
			return err
		},
		Condition: func(adapter string) (bool, error) { return adapter == target.Adapter, nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus,
			"sql": func(ts *testscript.TestScript, _ bool, statements []string) {
				target.With(t, func(s *engine.Session) {
					ts.Check(s.CreateSchema(t.Context(), project.Relation{}))
					for _, statement := range statements {
						ts.Check(s.ExecAll(t.Context(), portable(s, statement)))
					}
				})
			},
			"rows": func(ts *testscript.TestScript, _ bool, args []string) {
				target.With(t, func(s *engine.Session) {
					got := enginetest.Rows(t, s, portable(s, args[0]))
					if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(args[1:]))) {
						ts.Fatalf("the rows are %q", got)
					}
				})
			},
		},
	})
}

func portable(s *engine.Session, statement string) string {
	timestamp := "timestamp '"
	if s.Untyped {
		timestamp = "'"
	}
	return strings.NewReplacer("$S", s.Home.Schema, "$TIME", s.TypeName(types.Timestamp), `@"`, timestamp, `"`, "'").Replace(statement)
}

func writeFiles(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func expectNoLeftovers(t *testing.T, target enginetest.Target) {
	t.Helper()
	target.With(t, func(s *engine.Session) {
		names, err := s.List(t.Context(), project.Relation{})
		for name := range names {
			if strings.Contains(name, "runnel_") && name != "runnel_state" {
				t.Errorf("the working table %s is left", name)
			}
		}
		if err != nil {
			t.Error(err)
		}
	})
}
