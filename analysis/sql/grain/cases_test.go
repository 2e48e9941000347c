package grain_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/sql/grain"
)

// Each paragraph of testdata/cases.txt is a query over the tables, and a line with what is known of its rows.
// A key whose nulls may repeat has a ? after it.
func TestCases(t *testing.T) {
	content, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(string(content), "\n\n") {
		query, want, _ := strings.Cut(strings.TrimSpace(paragraph), "\n=")
		if got := describe(infer(t, query)); got != strings.TrimSpace(want) {
			t.Errorf("%s\n got: %s\nwant:%s", query, got, want)
		}
	}
}

func describe(rows *grain.Result) string {
	var said []string
	known := rows.Facts()
	for _, key := range known.Smallest() {
		said = append(said, "key("+key.Columns.String()+")"+map[bool]string{true: "?"}[key.NullsRepeat && !key.Columns.Within(known.NotNull)])
	}
	if len(known.NotNull) > 0 {
		said = append(said, "not null("+known.NotNull.String()+")")
	}
	for _, join := range rows.Joins {
		said = append(said, join.Cardinality())
	}
	for _, found := range rows.FanOuts {
		said = append(said, found.Call.Span.In(rows.SQL)+" repeats by "+found.By)
	}
	return strings.Join(slices.DeleteFunc(said, func(s string) bool { return s == "" }), "; ")
}

func TestASelectWithTooManyTermsHasNoKnownKey(t *testing.T) {
	for _, count := range []int{100, 300} {
		var keys []string
		for i := range count {
			keys = append(keys, fmt.Sprint("b + ", i))
		}
		query := "select a, sum(c) as s from by_a x join by_b y using (a) group by a, " + strings.ReplaceAll(strings.Join(keys, ", "), "b", "x.b")
		if got := len(infer(t, query).Facts().Keys); got != map[int]int{100: 1, 300: 0}[count] {
			t.Errorf("%d keys with %d expressions", got, count)
		}
	}
}
