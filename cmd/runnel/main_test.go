package main

import (
	"errors"
	"flag"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the files that failing cmp commands expect")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"runnel": main}) }

// TestScripts runs each testdata/*.txtar against the real binary, in a folder of its own.
func TestScripts(t *testing.T) { runScripts(t, "testdata") }

func TestSettings(t *testing.T) { runScripts(t, "testdata/settings") }

func TestPackages(t *testing.T) { runScripts(t, "testdata/packages") }

func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
		Setup: func(env *testscript.Env) error {
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			return nil
		},
	})
}

// expectStatus is the script command "status N PROGRAM ARG...".
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status is %d, want %s", status, args[0])
	}
}

func TestSpreadLists(t *testing.T) {
	for given, want := range map[string]string{
		"ls -s a b --json":            "ls -s a -s b --json",
		"ls --select=a b --exclude c": "ls --select=a --select b --exclude c",
		"ls --exclude a b -s c d":     "ls --exclude a --exclude b -s c -s d",
		"lineage --target dev loans":  "lineage --target dev loans",
		"show -s a -- b":              "show -s a -- b",
	} {
		if got := spreadLists(strings.Fields(given)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("spreadLists(%s) = %v, want %s", given, got, want)
		}
	}
}
