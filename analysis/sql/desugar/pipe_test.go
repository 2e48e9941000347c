package desugar_test

import (
	"testing"

	"runnel/analysis/lint"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/bind/bindtest"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/grain"
)

func TestAPipeKeepsOnlyTheFactsThatItsLaterOperatorsDo(t *testing.T) {
	for _, c := range []struct {
		query           string
		hasKey, notNull bool
	}{
		{"from t |> limit 1 |> select a", true, false},
		{"from t |> limit 1 |> cross join u |> select t.a", false, false},
		{"from t |> limit 1 |> union all (select * from t)", false, false},
		{"from t |> limit 1 |> aggregate count(*) as n group by rollup (a)", false, false},
		{"from t |> where t.a is not null |> left join u on t.a = u.a |> select t.a", false, true},
		{"from t |> where t.a is not null |> right join u on t.a = u.a |> select t.a", false, false},
		{"from t |> where t.a is not null |> full join u on t.a = u.a |> select t.a", false, false},
		{"from t |> where a is not null |> aggregate count(*) as n group by a", true, true},
		{"from t |> where a is not null |> aggregate count(*) as n group by rollup (a)", false, false},
	} {
		if problems := lint.Query(bindtest.Input(c.query, bigquery.Dialect)).Problems; len(problems) > 0 {
			t.Errorf("%s: %s", c.query, problems[0].Message)
		}
		known := grain.Of(bind.Bind(bindtest.Input(c.query, bigquery.Dialect)).Info).Facts()
		if (len(known.Keys) > 0) != c.hasKey || known.NotNull.Has("a") != c.notNull {
			t.Errorf("%s: keys %v, not null %v", c.query, known.Keys, known.NotNull)
		}
	}
}

func TestGroupingSetsGiveASharedKeyOnce(t *testing.T) {
	for _, sets := range []string{"(a, b), a", "(a, b), (a)", "(a, b), (A)", "(a, b), (`a`), ()"} {
		query := "from t |> aggregate count(*) as n group by grouping sets (" + sets + ")"
		result := lint.Query(bindtest.Input(query, bigquery.Dialect))
		if len(result.Problems) > 0 || len(result.Signature.Columns) != 3 {
			t.Errorf("%s: %d columns, %v", query, len(result.Signature.Columns), result.Problems)
		}
	}
}
