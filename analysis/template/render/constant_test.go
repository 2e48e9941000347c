package render_test

import (
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/data"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// busy is enough work for a macro to be remembered.
const busy = `{% for i in range(500) %}{% set x = [i] %}{% endfor %}`

// A call with an argument is never remembered, so it says what the same call without one must give.
func TestARememberedMacroGivesWhatItWouldHave(t *testing.T) {
	bodies := []string{
		`{{ return({'a': [1], 'b': var('limit')}) }}`,
		`{% set ns = namespace(a=[1]) %}{{ return(ns) }}`,
		`{% set one = [1] %}{{ return({'a': one, 'b': one}) }}`,
		`{{ return({'a': [target.name, execute, env_var('SET')]}) }}`,
		`{{ return({'a': [model.name]}) }}`,
		`{{ return({'a': [context['this'].identifier]}) }}`,
		`{{ return({'a': [builtins.ref('orders') ~ '']}) }}`,
		`{{ return({'a': [var('table')]}) }}`,
		`{{ return({'a': [is_incremental(), flags.FULL_REFRESH]}) }}`,
		`{{ return({'a': [dbt_utils.greet(), dbt.type_bigint()]}) }}`,
		`{{ return({'a': [env_var('UNSET'), invocation_id]}) }}`,
		`{{ return({'a': [modules.datetime.datetime.now() ~ '']}) }}`,
		`{{ return({'a': [env_var('UNSET'), 'in ' ~ env_var('OTHER')]}) }}`,
		`{% set a = [1] %}{% if env_var('UNSET') %}{% do a.append(2) %}{% endif %}{{ return({'a': a, 'b': 1}) }}`,
		`{% set quoted %}'{{ env_var('UNSET') }}'{% endset %}{{ return({'a': [quoted | upper], 'b': {quoted: 1}}) }}`,
		`{{ return({'a': var('list')}) }}`,
		`{{ return({'a': [needs_var(), nothing]}) }}`,
		`{{ config(tags=['x']) }}{{ return({'a': []}) }}`,
		`{% do target.update({'name': 'set inside'}) %}{{ return({'a': []}) }}`,
		`{{ exceptions.raise_compiler_error('no') }}`,
	}
	callers := []string{
		`{% set v = m(ARG) %}{% do v.a.append(2) %}{{ v.a }} {{ v.b }} {{ m(ARG).a }} {{ var('list') }} {{ target.name }}`,
		`{% do target.update({'name': 'mine'}) %}{% do var('list').append(9) %}{{ m(ARG).a }}`,
		`{{ config(materialized='incremental') }}{{ m(ARG).a }}`,
		`{{ env_var('FIRST') }} {{ m(ARG).a | join(' ') }} {{ env_var('LAST') }}`,
	}
	for _, body := range bodies {
		w := newWorld("postgres", `{% macro m(unused=none) %}`+busy+body+`{% endmacro %}`)
		w.project.Root().Vars = append(w.project.Root().Vars, data.Entry{Key: "list", Value: []any{int64(1)}})
		for i, caller := range append(callers, callers...) {
			outcome := func(argument string) string {
				model := w.model(fmt.Sprint("model_", i), strings.ReplaceAll(caller, "ARG", argument))
				_, found := w.discover(model)
				out := w.render(model, render.Request{Incremental: true})
				return fmt.Sprintln(
					found.Config, found.MacroNames, found.NeedsSecondPass, found.ReadTarget, len(found.References), found.Diagnostics,
					withReasons(out), out.MacroNames, out.ReadAdapter, out.Volatile, out.AskedIncremental, out.Diagnostics,
				)
			}
			if got, want := outcome(" "), outcome("1"); got != want {
				t.Errorf("%s\ncalled by %s gives\n%swant\n%s", body, caller, got, want)
			}
		}
	}
}

// withReasons is the SQL with each hole's reason in its place.
func withReasons(out *render.Output) string {
	return holes.ReplaceAllStringFunc(out.SQL, func(word string) string {
		index, _ := text.FindHole(word)
		return out.Holes[index]
	})
}

func TestAConstantMacroRunsOnceByItsAllocations(t *testing.T) {
	w := newWorld("postgres", `{% macro settings() %}`+busy+`{{ return({'schema': target.schema ~ env_var('UNSET')}) }}{% endmacro %}`)
	model := w.model("m", `select '{{ settings().schema }}'`)
	if allocations := testing.AllocsPerRun(10, func() { w.discover(model) }); allocations > 200 {
		t.Errorf("discovery makes %v allocations", allocations)
	}
}
