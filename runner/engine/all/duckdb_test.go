package all_test

import (
	"path/filepath"
	"testing"

	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

func TestDuckDBFilesKeepTheirVersionAndMeaning(t *testing.T) {
	for existing, want := range map[string]string{
		"":       "v1.0.0+|[2]|false",
		"v1.2.0": "v1.2.0+|[2]|false",
		"v1.5.0": "v1.5.0+|[2]|false",
		"v2.0.0": "v2.0.0+|[2]|true",
	} {
		target := enginetest.New(t, "duckdb")
		if existing != "" {
			enginetest.New(t, "duckdb").With(t, func(s *engine.Session) {
				path := s.Literal(filepath.Join(target.Root, "warehouse.duckdb"))
				must(t, s.ExecAll(t.Context(), "attach "+path+" as made (storage_version '"+existing+"')"))
			})
		}
		target.With(t, func(s *engine.Session) {
			must(t, s.ExecAll(t.Context(), "create table t as select list_transform([1], x -> x + 1), 'abc' ~ 'b'"))
		})
		target.With(t, func(s *engine.Session) {
			const query = "select tags['storage_version'], t.* from duckdb_databases(), t where database_name = 'warehouse'"
			same(t, enginetest.Rows(t, s, query), []string{want})
		})
	}
}

func TestDuckDBKeepsTheNullsOf1x(t *testing.T) {
	s := enginetest.New(t, "duckdb").Open(t)
	must(t, s.ExecAll(t.Context(), "create table t as select null as bare, 1 // 0 as quotient"))
	same(t, enginetest.Rows(t, s, "select typeof(bare), quotient from t"), []string{"INTEGER|null"})
}
