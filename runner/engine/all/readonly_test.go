package all_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

func filesIn(t *testing.T, dir string) (paths []string) {
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

var writes = map[string][]string{
	"": {
		"insert into TABLE values (2)", "/* select */ delete from TABLE", "drop table TABLE", "create table made as select 1 as n",
		"select 1; delete from TABLE", "commit; delete from TABLE", "explain analyze delete from TABLE", "set x = 1",
	},
	"duckdb": {
		"copy (select 1) to 'DIR/out.csv'", "attach 'DIR/new.duckdb'", "export database 'DIR/dump'", "pragma enable_profiling",
		"with w as (select 2) insert into TABLE from w", "from enable_logging(storage = 'file', storage_path = 'DIR/log')",
	},
	"sqlite": {"attach 'DIR/new.db' as new", "vacuum into 'DIR/copy.db'", "pragma user_version = 3", "with w as (select 2) insert into TABLE select * from w"},
	"postgres": {
		"with d as (delete from TABLE returning n) select * from d", "select 1 as n into made", "copy TABLE to 'DIR/out.csv'",
		"select set_config('transaction_read_only', 'off', false)",
	},
	"trino": {"alter table TABLE execute optimize"},
}

func TestReadOnlyRefusesEveryWrite(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		target.With(t, func(s *engine.Session) {
			must(t, s.CreateSchema(t.Context(), project.Relation{}))
			create(t, s, "t", "select 1 as n")
		})
		before := filesIn(t, target.Root)
		s, release := target.Connect(t, engine.Options{ReadOnly: true})
		defer release()
		fill := strings.NewReplacer("TABLE", s.Name(named("t")), "DIR", filepath.ToSlash(target.Root))
		for _, statement := range append(writes[target.Adapter], writes[""]...) {
			_, executed := s.Exec(t.Context(), fill.Replace(statement))
			_, _, fetched := s.Fetch(t.Context(), fill.Replace(statement), -1)
			if !errors.Is(executed, engine.ErrReadOnly) || !errors.Is(fetched, engine.ErrReadOnly) {
				t.Errorf("%s: %v, %v", statement, executed, fetched)
			}
		}
		holds(t, s, "t", "1")
		same(t, enginetest.Rows(t, s, "with q as (select ';' as query) select query from q; -- delete"), []string{";"})
		if target.Adapter == "duckdb" {
			same(t, enginetest.Rows(t, s, "pivot "+s.Name(named("t"))+" on n"), []string{"1"})
		}
		columns, err := s.Columns(t.Context(), named("t"))
		must(t, err)
		same(t, len(columns), 1)
		same(t, filesIn(t, target.Root), before)
	})
}

func TestReadOnlyCreatesNoDatabase(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		before := filesIn(t, target.Root)
		s, release := target.Connect(t, engine.Options{ReadOnly: true})
		lists(t, s, map[string]engine.Kind{})
		same(t, enginetest.Rows(t, s, "select 1"), []string{"1"})
		release()
		same(t, filesIn(t, target.Root), before)
	})
}
