package cursorsql

import (
	"testing"

	"runnel/analysis/sql/dialect/duckdb"
)

func TestRead(t *testing.T) {
	for query, want := range map[string]Reading{
		"select *, seen as c, size + 1 as bigger from t":                                          {},
		"select date_trunc('day', seen)::date as c, sum(size) from t group by 1":                  {Groups: true, Converts: true},
		"select max(seen) as c from t":                                                            {Groups: true},
		"select seen as c, row_number() over () from t":                                           {Ranks: true},
		"with s as (select *, seen - interval 5 hour as c from t) select * from s":                {Moves: true, Converts: true},
		"select seen as c from t union all select seen at time zone 'UTC' from t":                 {Moves: true},
		"select date(seen, '-5 hours') as c from t":                                               {Moves: true},
		"select created as c from t":                                                              {Moves: true},
		"select * from t":                                                                         {Moves: true},
		"with __dbt__cte__t as (select x + 1 as seen from u) select seen as c from __dbt__cte__t": {},
	} {
		if got := Read(query, duckdb.Dialect, "c", []string{"seen"}, []string{"t"}); got != want {
			t.Errorf("%s: got %+v, want %+v", query, got, want)
		}
	}
}
