// Package enginetest runs a test on every engine that is at hand: DuckDB and SQLite always, and the servers that
// the scripts in .ci/real have started.
package enginetest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
)

// Target is a schema of one test's own, which does not exist until something creates it.
type Target struct {
	project.Target
	// Root is an empty project folder but for profiles.yml, whose profile "test" has this target as its default.
	// Its other target, "prod", is the same with "_prod" after the schema.
	Root string
}

// ForEach runs a parallel subtest for each engine, or only for the adapters that are named.
func ForEach(t *testing.T, test func(t *testing.T, target Target), only ...string) {
	t.Helper()
	for _, adapter := range []string{"duckdb", "sqlite", "postgres", "trino"} {
		if len(only) == 0 || slices.Contains(only, adapter) {
			t.Run(adapter, func(t *testing.T) {
				t.Parallel()
				test(t, New(t, adapter))
			})
		}
	}
}

// SkipTrinoIfShort skips a test on Trino under -short. Trino takes some tenths of a second for the least statement,
// so CI leaves to the other engines the long cases whose paths on Trino other cases take too.
func SkipTrinoIfShort(t testing.TB, adapter string) {
	t.Helper()
	if adapter == "trino" && testing.Short() {
		t.Skip("`make test-engines` runs this")
	}
}

// New makes a target, or skips the test when its server is not running.
func New(t testing.TB, adapter string) Target {
	t.Helper()
	target := Target{Root: t.TempDir(), Target: project.Target{Profile: "test", Name: "test", Adapter: adapter, Threads: 2}}
	target.Schema = "test_" + strings.ToLower(rand.Text()[:10])
	set := func(key string, value any) { target.Connection = target.Connection.With(key, value) }
	set("type", adapter)
	switch adapter {
	case "duckdb":
		target.Database = "warehouse"
		set("path", "warehouse.duckdb")
	case "sqlite":
		target.Database, target.Schema = "database", "main"
		set("schemas_and_paths", data.Map{{Key: "main", Value: "warehouse/main.db"}})
		set("schema_directory", "warehouse")
	default:
		variable := "RUNNEL_TEST_" + strings.ToUpper(adapter)
		port, err := strconv.ParseInt(os.Getenv(variable), 10, 64)
		if err != nil {
			t.Skipf("%s is not set; `make test-real` runs this", variable)
		}
		target.Database = map[string]string{"postgres": "postgres", "trino": "lake"}[adapter]
		set("host", "127.0.0.1")
		set("port", port)
		set("user", "postgres")
		t.Cleanup(func() { target.dropSchemas(t) })
	}
	set("database", target.Database)
	set("schema", target.Schema)
	return target.Setting(t, "threads", int64(target.Threads))
}

// Setting gives the target with one key of its connection changed, and writes its profile again.
func (target Target) Setting(t testing.TB, key string, value any) Target {
	t.Helper()
	target.Connection = slices.Clone(target.Connection).With(key, value)
	// JSON is YAML.
	outputs := map[string]any{"test": target.Connection, "prod": slices.Clone(target.Connection).With("schema", target.Schema+"_prod")}
	profiles, err := json.Marshal(map[string]any{"test": map[string]any{"target": "test", "outputs": outputs}})
	check(t, err)
	check(t, os.WriteFile(filepath.Join(target.Root, "profiles.yml"), profiles, 0o600))
	return target
}

// dropSchemas drops the target's schema, and those that are named after it.
func (target Target) dropSchemas(t testing.TB) {
	target.With(t, func(s *engine.Session) {
		for _, schema := range Rows(t, s, "select schema_name from information_schema.schemata where schema_name like '"+target.Schema+"%'") {
			check(t, s.ExecAll(context.Background(), "drop schema "+s.Dialect.QuoteIdent(schema)+" cascade"))
		}
	})
}

// Connect opens a session, and returns a function that closes it and its database.
func (target Target) Connect(t testing.TB, options engine.Options) (s *engine.Session, release func()) {
	t.Helper()
	options.Root = target.Root
	db, err := all.Open(context.Background(), target.Target, options)
	check(t, err)
	s, err = db.Session(context.Background())
	check(t, err)
	return s, func() {
		_ = s.Close()
		check(t, db.Close())
	}
}

// With lends a session. It holds DuckDB's file only meanwhile, so another process may run before and after.
func (target Target) With(t testing.TB, use func(s *engine.Session)) {
	t.Helper()
	s, release := target.Connect(t, engine.Options{})
	defer release()
	use(s)
}

// Open gives a session that lasts until the test ends, and creates the target's schema.
func (target Target) Open(t testing.TB) *engine.Session {
	t.Helper()
	s, release := target.Connect(t, engine.Options{})
	t.Cleanup(release)
	check(t, s.CreateSchema(t.Context(), project.Relation{}))
	return s
}

// Rows runs a query and writes each row as its cells with "|" between them, and null as "null".
func Rows(t testing.TB, s *engine.Session, query string) []string {
	t.Helper()
	columns, rows, err := s.Fetch(context.Background(), query, -1)
	if err != nil {
		check(t, fmt.Errorf("%w\n%s", err, query))
	}
	var lines []string
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = "null"; cell != nil {
				cells[i] = engine.Format(cell, s.KindOf(columns[i].Type))
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
