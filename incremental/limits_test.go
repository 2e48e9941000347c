package incremental

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/cmd/bench/generate"
)

func numbered(count int, format string) string {
	var joined strings.Builder
	for i := range count {
		fmt.Fprintf(&joined, format, i+1, i)
	}
	return joined.String()
}

// Past a limit, a file gets one clear error at a bounded cost, and the rest of the project is still analysed.
func TestLimits(t *testing.T) {
	const model, yaml, seed, deep = "models/hostile.sql", "models/hostile.yml", "seeds/hostile.csv", 200_000
	const mostAllocated = 2 << 30
	repeat := strings.Repeat
	for _, c := range []struct{ name, path, content string }{
		{"SQL brackets", model, "select " + repeat("(", deep) + "1" + repeat(")", deep)},
		{"SQL subqueries", model, repeat("select * from (", deep) + "select 1" + repeat(")", deep)},
		{"SQL operators", model, "select 1" + repeat(" + 1 - 1", deep)},
		{"columns that double", model, "with t0 as (select 1 as a)" + numbered(60, ", t%d as (select *, * from t%d)") + " select * from t60"},
		{"Jinja brackets", model, "{{ " + repeat("[", deep) + repeat("]", deep) + " }}"},
		{"Jinja blocks", model, repeat("{% if true %}", deep) + repeat("{% endif %}", deep)},
		{"Jinja recursion", model, "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}"},
		{"Jinja steps", model, repeat("{% for i in range(100000) %}", 3) + repeat("{% endfor %}", 3)},
		{"Jinja range", model, "{{ range(10 ** 12) | list }}"},
		{"Jinja output", model, "{% for i in range(100000) %}{{ 'x' * 100000 }}{% endfor %}"},
		{"a string that doubles", model, "{% set s0 = 'x' %}" + numbered(60, "{%% set s%d = s%[2]d ~ s%[2]d %%}")},
		{"a list that doubles", model, "{% set s0 = [1] %}" + numbered(60, "{%% set s%d = [s%[2]d, s%[2]d] %%}") + "{{ s60 }}"},
		{"a huge number", model, "{{ 9 ** (9 ** 9) }}"},
		{"YAML nesting", yaml, "models: " + repeat("[", deep) + repeat("]", deep)},
		{"YAML aliases", yaml, "a0: &a0 [x, x]\n" + numbered(60, "a%d: &a%[1]d [*a%[2]d, *a%[2]d]\n")},
		{"seed columns", seed, "c" + numbered(20_000, ",c%d_%d") + "\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			files := generate.Project{Files: map[string]string{
				"dbt_project.yml": "name: shop\n", "models/other.sql": "select * from {{ ref('nothing') }}", c.path: c.content,
			}}
			if err := files.Write(root); err != nil {
				t.Fatal(err)
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			s, err := Load(t.Context(), root, project.Options{Home: root})
			runtime.ReadMemStats(&after)
			if err != nil {
				t.Fatal(err)
			}
			own := slices.DeleteFunc(lint.File(s, c.path), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
			if len(own) != 1 || own[0].Code != diag.LimitExceeded || len(lint.File(s, "models/other.sql")) != 1 {
				t.Errorf("got %.600s", fmt.Sprint(lint.All(s)))
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > mostAllocated {
				t.Errorf("it allocated %d MB", allocated>>20)
			}
		})
	}
}
