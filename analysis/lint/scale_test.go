package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/lint"
	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialect/duckdb"
)

// The rules run on every keystroke, so a query with nothing wrong must cost them no memory that grows with its calls and names.
func TestRulesAllocateLittleForASoundQuery(t *testing.T) {
	allocations := func(items int) float64 {
		var query strings.Builder
		query.WriteString("with s as (select a, b, c from t where a in (select a from u)) select a, b")
		for i := range items {
			fmt.Fprintf(&query, ", max(c) as x%d, rank() over (order by x%[1]d) as y%[1]d", i)
		}
		in := bindtest.Input(query.String()+" from s group by 1, b order by 2", duckdb.Dialect)
		if problems := lint.Query(in).Problems; len(problems) > 0 {
			t.Fatal(problems)
		}
		return testing.AllocsPerRun(20, func() { lint.Query(in).Release() })
	}
	if few, many := allocations(2), allocations(30); many > few+28 {
		t.Errorf("%v allocations for 2 pairs of items, and %v for 30", few, many)
	}
}
