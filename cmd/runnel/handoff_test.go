package main

import (
	"os"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestHandoff has a script in the place of dbt, to see what it is given and to play what other warehouses report.
func TestHandoff(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins for dbt are shell scripts")
	}
	runScripts(t, "testdata/handoff")
}

// TestHandoffToRealDbt runs scripts that find dbt-core in $REAL_DBT.
func TestHandoffToRealDbt(t *testing.T) {
	dbt := os.Getenv("RUNNEL_TEST_DBT")
	if dbt == "" {
		t.Skip("RUNNEL_TEST_DBT is not set; `make test-real` runs this")
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/real_dbt",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "REAL_DBT="+dbt, "DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false")
			return nil
		},
	})
}
