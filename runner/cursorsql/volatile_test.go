package cursorsql

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/sql/dialect/duckdb"
)

func TestVolatile(t *testing.T) {
	for query, want := range map[string]string{
		"select id, upper(name) as name, 'web' as origin from t":                                   "",
		"with s as (select *, now() as loaded from t) select id, loaded::date as d, loaded from s": "d loaded",
		"with s as (select now() as a, id from t) select s.id, u.a, s.a as b from s, u":            "b",
		"select id, (select max(n) from u where u.at < now()) as latest from t":                    "latest",
		"select id, row_number() over () as n, '__runnel_hole_0__' as run, current_date from t":    "current_date n run",
		"select id, null as luck from t union all select id, random() from u":                      "luck",
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(Volatile(query, duckdb.Dialect))), " "); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
