package all_test

import (
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/engine/enginetest"
)

// macroPrelude gives the cases timestamps and a table. 2023-12-31 is a Sunday.
const macroPrelude = `{% set keyword = '' if adapter.type() == 'sqlite' else 'timestamp ' %}
{% set leap, eve, morning = keyword ~ "'2020-02-29 13:45:10'", keyword ~ "'2023-12-31 23:59:59'", keyword ~ "'2024-01-06 00:00:01'" %}
{% set letters = " from (select 'a' as x union all select 'b') t" %}`

// macroResults are what dbt-duckdb's macros give. A timestamp is compared by its start, since engines differ in precision.
var macroResults = map[string]string{
	`datediff(leap, eve, 'year')`: "3", `datediff(eve, morning, 'year')`: "1", `datediff(leap, morning, 'quarter')`: "16",
	`datediff(morning, leap, 'month')`: "-47", `datediff(eve, morning, 'week')`: "0", `datediff(leap, eve, 'week')`: "201",
	`datediff(eve, morning, 'day')`: "6", `datediff(eve, morning, 'hour')`: "121", `datediff(eve, morning, 'second')`: "432002",
	`dateadd('year', 1, leap)`: "2021-02-28 13:45:10", `dateadd('quarter', -1, eve)`: "2023-09-30 23:59:59",
	`dateadd('week', '1 + 1', leap)`: "2020-03-14 13:45:10", `dateadd('hour', 1, eve)`: "2024-01-01 00:59:59",
	`date_trunc('week', eve)`: "2023-12-25", `date_trunc('quarter', eve)`: "2023-10-01", `date_trunc('hour', leap)`: "2020-02-29 13:00:00",
	`last_day(morning, 'month')`: "2024-01-31", `last_day(leap, 'quarter')`: "2020-03-31", `date(2024, 2, 29)`: "2024-02-29",
	`concat(["'a'", "'b'"])`: "ab", `hash("'a'")`: "0cc175b9c0f1b6a831c399e269772661", `length("'abc'")`: "3",
	`position("'b'", "'abc'")`: "2", `replace("'aba'", "'a'", "'c'")`: "cbc", `right("'abc'", 2)`: "bc",
	`split_part("'a,b,c'", "','", 2)`: "b", `split_part("'a,b,c'", "','", -1)`: "c", `cast_bool_to_text('1 = 1')`: "true",
	`safe_cast("'12'", type_int())`: "12", `cast(1, type_string())`: "1", `string_literal(escape_single_quotes("a'b"))`: "a'b",
	`listagg('x', "'-'", 'order by x desc') ~ letters`: "b-a", `any_value("'k'") ~ letters`: "k",
	`'sum(generated_number) from (' ~ generate_series(100) ~ ') g'`: "5050",
}

func TestBuiltinMacros(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s := target.Open(t)
		write := macroWriter(target.Target)
		for call, want := range macroResults {
			if got := enginetest.Rows(t, s, write(call))[0]; !isResult(got, want) {
				t.Errorf("%s gives %s, not %s", call, got, want)
			}
		}
	})
}

// macroWriter gives a function that writes the query which selects a call.
func macroWriter(target project.Target) func(call string) string {
	p := &project.Project{Packages: []*project.Package{{Name: "p"}}, Target: target}
	p.Dialect, _ = dialects.ByName(target.Adapter)
	macros := render.NewMacros(p, nil)
	return func(call string) string {
		template := text.Excerpt{Text: fmt.Sprintf("%s select {{ %s }}", macroPrelude, call)}
		return render.Discover(p, macros, &project.Resource{Kind: project.Analysis, Package: p.Root(), Template: template}).Output.SQL
	}
}

func isResult(got, want string) bool {
	isTime := strings.Count(want, "-") == 2
	return got == want || isTime && strings.HasPrefix(got, want)
}
