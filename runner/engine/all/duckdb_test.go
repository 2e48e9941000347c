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

// The right values are DuckDB's own text of each.
func TestDuckDBValuesAreExact(t *testing.T) {
	s := enginetest.New(t, "duckdb").Open(t)
	shown := func(expression string) (ours, asText string) {
		columns, rows, err := s.Fetch(t.Context(), "select v, cast(v as varchar) from (select "+expression+" as v); -- end", -1)
		must(t, err)
		kind := s.KindOf(columns[0].Type)
		return engine.Format(engine.Plain(rows[0][0], kind), kind), rows[0][1].(string)
	}
	for _, expression := range []string{
		"'infinity'::date", "'-infinity'::date", "'infinity'::timestamp", "'-infinity'::timestamptz", "'infinity'::timestamp_s",
		"'infinity'::timestamp_ms", "'-infinity'::timestamp_ns", "'2026-01-02 03:04:05.123456789'::timestamp_ns",
		"time '24:00:00'", "timetz '01:02:03.5+05:30'", "interval '0 days'", "interval '-1 year -2 months 1 day -100:00:00.25'",
		`'{"z": 1790000000000000123, "a": 1.10, "huge": 1e999}'::json`, "'null'::json", `'"text"'::json`,
	} {
		ours, want := shown(expression)
		same(t, ours, want)
	}
	for expression, want := range map[string]string{
		"{'z': date '2026-01-02', 'a': ['infinity'::timestamp, timestamp '2026-01-02 03:04:05']}": `{"z":"2026-01-02","a":["infinity","2026-01-02 03:04:05"]}`,
		"map {date '2026-01-02': [uuid '12151fd2-7586-11e9-8f9e-2a86e4085a59']}":                  `{"2026-01-02":["12151fd2-7586-11e9-8f9e-2a86e4085a59"]}`,
		"{'json': ['1790000000000000123'::json], 'nan': 'nan'::double, 'at': time '01:02:03'}":    `{"json":["1790000000000000123"],"nan":"NaN","at":"01:02:03"}`,
	} {
		ours, _ := shown(expression)
		same(t, ours, want)
	}
	columns, rows, err := s.Fetch(t.Context(), "select n as a, to_json(n) as a from range(3) t(n) order by n desc", -1)
	must(t, err)
	same(t, columns, []engine.Column{{Name: "a", Type: "BIGINT"}, {Name: "a", Type: "JSON"}})
	same(t, rows, [][]any{{int64(2), "2"}, {int64(1), "1"}, {int64(0), "0"}})
}
