package bind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/duckdb"
)

func detailOf(query string, d *dialect.Dialect) *bind.Detail {
	in := bindtest.Input(query, d)
	in.Detail = true
	return bind.Bind(in).Detail
}

// TestOccurrences checks that the marked names, and no others, share a root with the first of them.
func TestOccurrences(t *testing.T) {
	for _, marked := range []string{
		"with x as (select ‹a›, b from t where ‹a› > 0), y as (select * from x) select y.‹a›, ‹a› as k from y order by k",
		"with x as (select a as ‹k› from t) select ‹k› from x group by ‹k› order by ‹k›",
		"select * exclude (‹b›) replace (‹b› as a) from t",
		"select ‹a› from t union all select a from u order by ‹a›",
		"select ‹a› from t join u using (‹a›) where t.‹a› > u.a",
		"with s as (select * from open1) select ‹x›, s.‹x› + 1 as y from s",
		"with ‹x› as (select a from t) select ‹x›.a from ‹x› join ‹x› y on y.a = ‹x›.a",
		"select ‹p›.*, ‹p›.a from t ‹p› where exists (select p.a from u p)",
		"select list_transform(tags, ‹id› -> ‹id› || 'x'), id from n",
		"with recursive r as (select 1 as ‹k› union all select ‹k› + 1 from r) select ‹k› from r",
		"with x (‹k›) as (select a from t) select ‹k› from x",
		"select s.‹k› from (select {‹k›: a} as s from t)",
	} {
		query := strings.NewReplacer("‹", "", "›", "").Replace(marked)
		detail := detailOf(query, duckdb.Dialect)
		first, _ := detail.At(strings.Index(marked, "‹"))
		got := query
		for _, o := range slices.Backward(detail.Occurrences) {
			if first.Symbol != nil && slices.Contains(o.Symbol.Roots(), first.Symbol.Roots()[0]) {
				got = got[:o.Span.Start] + "‹" + o.Span.In(got) + "›" + got[o.Span.End:]
			}
		}
		if got != marked {
			t.Errorf("\n got %s\nwant %s", got, marked)
		}
	}
}

func names(symbols []*bind.Symbol) []string {
	var list []string
	for _, s := range symbols {
		list = append(list, s.Name)
	}
	return list
}

func TestScopes(t *testing.T) {
	for query, want := range map[string]string{
		"with x as (select a from t), y as (select ^ from x) select 1 from y": "x[a] [] [x]",
		"select a + 1 as k from t where ^":                                    "t[a b c] [k] []",
		"select a + 1 as k, ^, 2 as later from t":                             "t[a b c] [k] []",
		"select 1 from t join u on ^ join v on true":                          "t[a b c] u[a d e] [] []",
		"select (select ^ from u) from t as p":                                "u[a d e] p[a b c] [] []",
		"select list_transform([1], e -> ^) from v":                           "v[a f g] [e] []",
	} {
		scope := detailOf(strings.Replace(query, "^", "probe", 1), duckdb.Dialect).ScopeAt(strings.Index(query, "^"))
		got := ""
		for _, r := range scope.Relations {
			got += fmt.Sprint(r.Name, names(r.Columns), " ")
		}
		if got += fmt.Sprint(names(scope.Values), names(scope.CTEs)); got != want {
			t.Errorf("%s\n got %s\nwant %s", query, got, want)
		}
	}
}

func TestStarsAndTables(t *testing.T) {
	detail := detailOf("select * exclude (c, e) from t join u x using (a), raw.people", duckdb.Dialect)
	star := detail.Stars[0]
	got := []any{names(star.Columns), star.Qualifiers, star.OpenBecause, detail.Tables[2].Parts, detail.Tables[1].Symbol.Name}
	want := []any{[]string{"a", "b", "d"}, []string{"", "t", "x"}, "the columns of 'raw.people' aren't all known: it is named with no ref or source", []string{"raw", "people"}, "u"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestConditionsAndUses(t *testing.T) {
	query := "with x as (select a, b, c from t) select x.b from x join u on x.a = u.a where d > 0 order by e"
	lineage := bind.Bind(bindtest.Input(query, duckdb.Dialect)).Lineage
	if got, want := origins(lineage.Conditions), "t.a JOINED, u.a JOINED, u.d FILTERED"; got != want {
		t.Errorf("conditions: got %s, want %s", got, want)
	}
	if got, want := origins(lineage.Uses), "t.c DERIVED, u.e DERIVED"; got != want {
		t.Errorf("uses: got %s, want %s", got, want)
	}
}
