package job

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental"
	"runnel/runner"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
	"runnel/runner/engine/enginetest"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// Each script starts in a dbt project with these files, unless it has its own, and has these commands:
//
//	job PHASE [JOB] [name=value] [flags]   runs a lifecycle, and prints a line for each result
//	cycle PHASE TARGET [always]            asserts that a target runs, is then clean unless always, and runs when forced
//	build                                  runs a plain build
//	sql STATEMENT [ROW ...]                runs SQL, in which @ is the test's schema and a dot, and asserts its rows
//	edit FILE OLD NEW                      replaces text
//	age FILE ...                           makes files a day old
var projectFiles = map[string]string{
	"dbt_project.yml":  "{name: library, profile: test, models: {+materialized: table}}",
	"models/loans.sql": "select 1 as id, 'Emma' as title, 1 as branch union all select 2, 'Kim, \"K\"', 2",
}

func TestKindsOnEveryEngine(t *testing.T) {
	for _, adapter := range []string{"duckdb", "sqlite", "postgres", "trino"} {
		t.Run(adapter, func(t *testing.T) { runScripts(t, adapter, "sql") })
	}
}

func TestFilesAndOrder(t *testing.T) { runScripts(t, "duckdb", "files") }

func TestServers(t *testing.T) { runScripts(t, "duckdb", "servers") }

func TestEveryKindRuns(t *testing.T) {
	running := append(slices.Collect(maps.Keys(kinds)), "template")
	if slices.Sort(running); !slices.Equal(running, slices.Sorted(maps.Keys(spec.Kinds))) || len(running) != 27 {
		t.Errorf("the kinds that run are %v", running)
	}
}

type script struct {
	target enginetest.Target
	t      *testing.T
}

// particularToTrino are the scripts with statements that Trino spells in its own way.
var particularToTrino = []string{"commands", "merge", "partitions"}

func runScripts(t *testing.T, adapter, folder string) {
	files, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !slices.Contains(particularToTrino, name) {
				enginetest.SkipTrinoIfShort(t, adapter)
			}
			s := &script{enginetest.New(t, adapter), t}
			testscript.Run(t, testscript.Params{
				Files: []string{file}, Setup: s.setUp,
				Condition: func(name string) (bool, error) {
					server := "RUNNEL_TEST_" + strings.ToUpper(name)
					return name == adapter || slices.Contains(passed, server) && os.Getenv(server) != "", nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"job": s.job, "cycle": s.cycle, "sql": s.sql, "build": s.build, "edit": edit, "age": age, "gateway": gateway,
				},
			})
		})
	}
}

func (s *script) setUp(env *testscript.Env) error {
	profiles, err := os.ReadFile(filepath.Join(s.target.Root, "profiles.yml"))
	files := maps.Clone(projectFiles)
	files["profiles.yml"], s.target.Root = string(profiles), env.WorkDir
	for name, content := range files {
		path := filepath.Join(env.WorkDir, name)
		if _, missing := os.Stat(path); missing != nil && err == nil {
			_ = os.MkdirAll(filepath.Dir(path), 0o777)
			err = os.WriteFile(path, []byte(content), 0o666)
		}
	}
	if self, err := user.Current(); err == nil {
		env.Setenv("USER", self.Username)
	}
	for _, name := range passed {
		env.Setenv(name, os.Getenv(name))
	}
	env.Setenv("SCHEMA", s.target.Schema)
	return err
}

var passed = []string{"RUNNEL_TEST_SFTP", "RUNNEL_TEST_SFTP_KEYS", "RUNNEL_TEST_S3"}

func (s *script) load(ts *testscript.TestScript) *snapshot.Snapshot {
	env := map[string]string{}
	for _, name := range append(slices.Clone(passed), "USER", "GATEWAY") {
		env[name] = ts.Getenv(name)
	}
	loaded, err := incremental.Load(context.Background(), s.target.Root, project.Options{ProfilesDir: s.target.Root, Env: env})
	ts.Check(err)
	return loaded
}

func (s *script) job(ts *testscript.TestScript, negated bool, args []string) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	options, stopAfter := Options{Open: all.Open, Phase: spec.Phase(strings.ToUpper(args[0]))}, -1
	switches := map[string]*bool{"--force": &options.Force, "--dry-run": &options.DryRun, "--keep-going": &options.KeepGoing, "--only": &options.NoLifecycle}
	lists := map[string]*[]string{"--select": &options.Select, "--label": &options.Labels, "--dirty": &options.Dirty}
	for _, arg := range args[1:] {
		switch name, value, isPair := strings.Cut(arg, "="); {
		case switches[name] != nil:
			*switches[name] = true
		case lists[name] != nil:
			*lists[name] = append(*lists[name], value)
		case name == "--threads":
			options.Threads, _ = strconv.Atoi(value)
		case name == "--tries":
			tries, _ := strconv.Atoi(value)
			options.Limits = map[project.Kind]schedule.Limits{project.Model: {Attempts: tries, Interval: time.Millisecond}}
		case name == "--limit":
			limit, _ := time.ParseDuration(value)
			options.Limits = map[project.Kind]schedule.Limits{project.Model: {MaxRuntime: limit}}
		case name == "--run-limit":
			options.MaxRuntime, _ = time.ParseDuration(value)
		case name == "--stop-after":
			stopAfter, _ = strconv.Atoi(value)
		case isPair:
			options.Arguments = append(options.Arguments, arg)
		default:
			options.Job = arg
		}
	}
	stdout, stderr := ts.Stdout(), ts.Stderr()
	options.Notice = func(message string) { fmt.Fprintln(stderr, message) }
	options.Ended = func(r *Result) {
		fmt.Fprintf(stdout, "%s %s %s: %s\n%s", r.Phase, r.Status, r.Name, strings.Join(slices.DeleteFunc(
			append([]string{r.Reason, r.Message}, r.Warnings...), func(part string) bool { return part == "" }), "; "), r.Output)
		if stopAfter--; stopAfter == 0 {
			stop()
		}
	}
	report, err := Run(ctx, s.load(ts), options)
	if err != nil {
		fmt.Fprintln(stderr, err)
	}
	if failed := err != nil || report.Count(outcome.Error) > 0; failed != negated {
		ts.Fatalf("failed is %t", failed)
	}
}

func (s *script) cycle(ts *testscript.TestScript, _ bool, args []string) {
	loaded, second := s.load(ts), outcome.Skipped
	if len(args) > 2 {
		second = outcome.Success
	}
	for turn, want := range []outcome.Status{outcome.Success, second, outcome.Success} {
		report, err := Run(context.Background(), loaded, Options{
			Open: all.Open, Phase: spec.Phase(strings.ToUpper(args[0])), Target: args[1], NoLifecycle: true, Force: turn == 2,
		})
		ts.Check(err)
		if len(report.Results) == 0 {
			ts.Fatalf("it takes no part")
		}
		if last := report.Results[len(report.Results)-1]; last.Name != args[1] || last.Status != want {
			ts.Fatalf("turn %d: %+v", turn+1, last)
		}
	}
}

func (s *script) build(ts *testscript.TestScript, _ bool, _ []string) {
	loaded := s.load(ts)
	report, err := runner.Build(context.Background(), loaded, runner.Options{Open: all.Open, Nodes: loaded.Nodes()})
	if ts.Check(err); report.Failed() {
		ts.Fatalf("%+v", report.Results[0])
	}
}

func (s *script) sql(ts *testscript.TestScript, negated bool, args []string) {
	s.target.With(s.t, func(session *engine.Session) {
		ts.Check(session.CreateSchema(context.Background(), project.Relation{}))
		statement := strings.ReplaceAll(args[0], "@", s.target.Schema+".")
		if negated || !strings.HasPrefix(statement, "select") {
			if err := session.ExecAll(context.Background(), statement); (err != nil) != negated {
				ts.Fatalf("got %v", err)
			}
		} else if rows := enginetest.Rows(s.t, session, statement); !slices.Equal(rows, args[1:]) {
			ts.Fatalf("got %q", rows)
		}
	})
}

func edit(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("it does not hold %s", args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, args[1], args[2])), 0o666))
	// The file system's own clock is coarser than the gaps between a script's lines.
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), time.Time{}, time.Now()))
}

// gateway starts a push gateway at $GATEWAY, which writes the path and the body of a push to a file.
func gateway(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		_ = os.WriteFile(ts.MkAbs(args[0]), append([]byte(request.Method+" "+request.URL.Path+"\n"), body...), 0o666)
	}))
	ts.Defer(server.Close)
	ts.Setenv("GATEWAY", server.URL)
}

func age(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.Chtimes(ts.MkAbs(file), time.Time{}, time.Now().Add(-24*time.Hour)))
	}
}
