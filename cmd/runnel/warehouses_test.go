package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"go.lsp.dev/protocol"

	"runnel/lsp"
	"runnel/lsp/lsptest"
	"runnel/runner/outcome"
)

// TestWarehouses runs each testdata/warehouses/*.txtar on every stand-in at hand, in a project as TestEngines has.
// "sql" writes behind Runnel's back, and "running N" waits until so many queries of the model "endless" are under way.
// There is no dbt but one that a script puts in bin.
func TestWarehouses(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/warehouses/*.txtar")
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			t.Parallel()
			forEachStandIn(t, func(t *testing.T, s *standIn) { runOnStandIn(t, s, script) })
		})
	}
}

func runOnStandIn(t *testing.T, s *standIn, script string) {
	testscript.Run(t, testscript.Params{
		Files: []string{script},
		Setup: func(env *testscript.Env) error {
			files := s.project()
			maps.DeleteFunc(files, func(name, _ string) bool { _, err := os.Stat(filepath.Join(env.WorkDir, name)); return err == nil })
			writeFiles(t, env.WorkDir, files)
			withoutDbt(env)
			return nil
		},
		Condition: func(adapter string) (bool, error) { return adapter == s.adapter, nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus,
			"sql": func(ts *testscript.TestScript, _ bool, statements []string) {
				for _, statement := range statements {
					ts.Check(s.exec(strings.NewReplacer("$S", s.schema, `"`, "'").Replace(statement)))
				}
			},
			"running": func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(s.awaitRunning(args[0] == "1")) },
		},
	})
}

// withoutDbt leaves on the PATH only the script's bin, and the folder of the program under test.
func withoutDbt(env *testscript.Env) {
	env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+string(os.PathListSeparator)+filepath.SplitList(env.Getenv("PATH"))[0])
	env.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
}

func (s *standIn) project() map[string]string {
	files := maps.Clone(engineProject)
	files["profiles.yml"], files["models/endless.sql"] = s.profiles(), neverEnding
	return files
}

// awaitRunning asks until a query is under way, or none is. Its deadline only turns a hang into a failure.
func (s *standIn) awaitRunning(some bool) error {
	for deadline := time.Now().Add(time.Minute); (s.running() > 0) != some; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("the endless query did not start, or was not cancelled")
		}
	}
	return nil
}

// TestOwnAccount is for a user with a real warehouse: see docs/warehouses.md. It needs no table of its own, and writes nothing.
func TestOwnAccount(t *testing.T) {
	if os.Getenv("RUNNEL_TEST_PROFILE") == "" {
		t.Skip("RUNNEL_TEST_PROFILE is not set")
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/warehouses/own_account.txtar"},
		Setup: func(env *testscript.Env) error {
			// The profile may read any variable, and a login any file of the user's.
			env.Vars = append(env.Vars, os.Environ()...)
			env.Setenv("DBT_PROFILE", os.Getenv("RUNNEL_TEST_PROFILE"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus, "sql": func(*testscript.TestScript, bool, []string) {},
		},
	})
}

func TestWarehousesFromAnEditor(t *testing.T) {
	forEachStandIn(t, func(t *testing.T, s *standIn) {
		check := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		check(errors.Join(s.exec("create table "+s.schema+".a (id integer)"), s.exec("insert into "+s.schema+".a values (1), (1)")))
		root, files := t.TempDir(), s.project()
		files["models/typo.sql"] = "select idd from {{ source('raw', 'a') }}"
		files["models/parts.sql"] = "with counted as (select count(*) as huge from {{ source('raw', 'a') }}) select 0 as other"
		files["models/twice.sql"] = "{{ config(materialized='ephemeral') }} select id from {{ source('raw', 'a') }}"
		files["models/twice.yml"] = "models: [{name: twice, columns: [{name: id, tests: [unique, not_null]}]}]"
		writeFiles(t, root, files)
		ctx, offers := t.Context(), atomic.Int32{}
		start := func() *lsptest.Client {
			command := exec.CommandContext(context.WithoutCancel(ctx), "runnel", "lsp")
			command.Env = append(os.Environ(), "SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true", "DBT_PROFILES_DIR="+root)
			client, err := lsptest.Exec(ctx, command, lsptest.Options{Root: root, Choose: func(message string, actions []string) string {
				if strings.Contains(message, "the columns of 1 source table") {
					offers.Add(1)
				}
				return actions[0]
			}})
			check(err)
			return client
		}
		client := start()
		check(client.Open(ctx, "models/typo.sql"))
		check(client.AwaitCodes(ctx, "models/typo.sql", "unknown-column"))

		var rows lsp.Rows
		check(client.Call(ctx, lsp.MethodPreview, lsp.Target{URI: client.URI("models/parts.sql"), CTE: "counted"}, &rows))
		if asked := slices.Contains(client.Heard().Messages, "This query will read 2.0 TB."); len(rows.Rows) != 1 || rows.Rows[0][0] != 2.0 || asked != (s.adapter == "bigquery") {
			t.Errorf("the preview has %v, after %q", rows.Rows, client.Heard().Messages)
		}
		var tested outcome.Report
		check(client.Call(ctx, protocol.MethodWorkspaceExecuteCommand, lsptest.Params{"command": lsp.CommandTest, "arguments": []string{"twice"}}, &tested))
		if summary := tested.Summary.String(); !strings.Contains(summary, "PASS=1 WARN=0 ERROR=1") {
			t.Error(summary)
		}

		ended := make(chan error)
		go func() {
			ended <- client.Call(ctx, lsp.MethodPreview, lsp.Target{URI: client.URI("models/endless.sql")}, nil)
		}()
		check(s.awaitRunning(true))
		check(client.Execute(ctx, protocol.Command{Command: lsp.CommandCancel}, nil))
		if check(s.awaitRunning(false)); <-ended == nil {
			t.Error("the cancelled preview had rows")
		}
		check(client.Close(ctx))

		// The offer is not made again, though the sources have lost their columns. The command is still there.
		check(os.Remove(filepath.Join(root, "runnel.catalog.yml")))
		client = start()
		check(client.Open(ctx, "models/typo.sql"))
		check(client.Await(ctx, func(heard *lsptest.Heard) bool { return heard.Refreshes > 0 }))
		check(client.Execute(ctx, protocol.Command{Command: lsp.CommandCatalog}, nil))
		check(client.AwaitCodes(ctx, "models/typo.sql", "unknown-column"))
		if check(client.Close(ctx)); offers.Load() != 1 {
			t.Errorf("the offer was made %d times", offers.Load())
		}
	})
}
