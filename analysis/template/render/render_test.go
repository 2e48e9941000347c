package render_test

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

const rootMacros = `
{% macro pick(name) %}{{ return(ref(name)) }}{% endmacro %}
{% macro default__greet() %}root{% endmacro %}
{% macro default__type_bigint() %}int8{% endmacro %}
{% macro needs_var() %}{{ var('absent') }}{% endmacro %}
{% test positive(model, column_name, floor=0) %}{{ config(severity='warn') }}{{ model }} {{ column_name }} {{ floor + 1 }}{% endtest %}`

const packageMacros = `
{% macro greet() %}{{ return(adapter.dispatch('greet', 'dbt_utils')()) }}{% endmacro %}
{% macro default__greet() %}package{% endmacro %}
{% macro postgres__wave() %}parent{% endmacro %}
{% macro star(from, except=[]) %}{{ adapter.get_columns_in_relation(from) | map(attribute='name') | join(',') }}{% endmacro %}`

// world is a project with the models orders, open and inline, which is ephemeral.
type world struct {
	dbtnode.Graph
	project *project.Project
	macros  *render.Macros
	entries map[string]*render.Entry
}

func newWorld(adapter, moreMacros string) *world {
	root := &project.Package{Name: "shop", Dir: ".", Vars: data.Map{{Key: "limit", Value: int64(3)}, {Key: "table", Value: "{{ ref('orders') }}"}}}
	utils := &project.Package{Name: "dbt_utils", Downloaded: true}
	p := &project.Project{Name: "shop", Packages: []*project.Package{root, utils}}
	p.Dialect, _ = dialects.ByName(adapter)
	p.Options.Env = map[string]string{"SET": "yes", "DBT_ENV_SECRET_KEY": "hunter2"}
	p.Target = project.Target{Adapter: adapter, Database: "db", Schema: "main", Public: data.Map{
		{Key: "name", Value: "dev"}, {Key: "type", Value: adapter}, {Key: "database", Value: "db"}, {Key: "schema", Value: "main"},
	}}
	w := &world{project: p, entries: map[string]*render.Entry{}}
	w.macros = render.NewMacros(p, []*render.MacroFile{
		render.ParseMacros(root, "macros/a.sql", rootMacros+moreMacros), render.ParseMacros(utils, "utils/a.sql", packageMacros),
	})
	for name, source := range map[string]string{"orders": "", "open": "", "inline": "{{ config(materialized='ephemeral') }}"} {
		w.entries[name], _ = w.discover(w.model(name, source))
	}
	return w
}

func (w *world) model(name, source string) *project.Resource {
	file := "models/" + name + ".sql"
	return &project.Resource{Kind: project.Model, Package: w.project.Root(), Name: name, FQN: []string{"shop", name},
		Location: text.Location{File: file}, Template: text.Excerpt{File: file, Text: source}, Properties: &project.Properties{},
		Written: project.Written{Path: name + ".sql"}}
}

func (w *world) discover(resource *project.Resource) (*render.Entry, *render.Discovery) {
	found := render.Discover(w.project, w.macros, resource)
	return &render.Entry{ID: project.ID(resource.Name), Resource: resource, Config: found.Config, Relation: found.Relation}, found
}

func (w *world) render(resource *project.Resource, request render.Request) *render.Output {
	request.Subject, _ = w.discover(resource)
	request.Graph = w
	return render.Render(context.Background(), w.project, w.macros, request)
}

func (w *world) Resolve(_ *project.Resource, r *project.Reference) *render.Entry {
	return w.entries[r.Name]
}
func (w *world) Entries() iter.Seq[*render.Entry]                          { return maps.Values(w.entries) }
func (w *world) Parents(project.ID) []*render.Entry                        { return []*render.Entry{w.entries["orders"]} }
func (w *world) Describe(_ *project.Package, d project.Description) string { return d.Text }

func (w *world) Candidates(string) []*render.Entry { return slices.Collect(w.Entries()) }

func (w *world) Calls(project.ID) dbtnode.Calls { return dbtnode.Calls{} }

func (w *world) Tests(project.ID) []*render.Entry { return nil }

func (w *world) IsStatic(*project.Resource) bool { return false }

func (w *world) Content(string, int64) (string, bool) { return "", true }

func (w *world) Macros(project.ID) []string { return nil }

func (w *world) Stored(string) []*render.Entry { return slices.Collect(w.Entries()) }

func (w *world) Columns(id project.ID) (columns []render.Column, closed, advisory bool) {
	return []render.Column{{Name: "id", Type: "integer"}, {Name: "note"}}, id == "orders", false
}

var holes = regexp.MustCompile(`__runnel_hole_\d+__`)

func shown(sql string) string {
	return holes.ReplaceAllString(strings.Join(strings.Fields(sql), " "), "?")
}

// contextCases are templates and what the second pass writes for them on Redshift, with ? for a hole.
var contextCases = map[string]string{
	`{{ dbt.last_day('d', 'month') }}`: "cast(dateadd(day, -1, dateadd(month, 1, date_trunc('month', d))) as date)",
	`{% set m = modules.re.search('(a)(b)(c)?', 'xab') %}{{ m.group(2, 1) }} {{ m.span() }} {{ m.start(2) }} {{ m.end(3) }}`:      "('b', 'a') (1, 3) 2 -1",
	`{{ modules.re.match('a|b', 'xb') }} {{ modules.re.search('\\Aa|b', 'xb')[0] }} {{ modules.re.compile('a').search('A', 2) }}`: "None b ?",
	`{{ modules.datetime.timedelta(days=15) // modules.datetime.timedelta(weeks=1) }}`:                                            "2",
	`{% set d = modules.datetime.timedelta %}{{ (d(4) // 2).days }} {{ (d(-4) | abs).days }} {{ (d(-4) % d(3)).days }}`:           "2 4 2",
	`{% for n in [0, 1, 2, 3, 4, 4.5, 1025] %}{{ dbt.get_powers_of_two(n) }} {% endfor %}`:                                        "1 1 1 2 2 3 11",

	`{{ model.config.get('unique_key', 'k') }} {{ graph.nodes['model.shop.open'].config.unique_key }} {{ model.config['pre-hook'] }}`:      "k None []",
	`{{ 'model.shop.open' in graph.nodes }} {{ graph.sources.get('model.shop.open') }} {{ graph.nodes | length }} {{ not graph.metrics }}`: "True None 3 True",
	`{{ graph.nodes.get('model.shop.' ~ env_var('NO')) }} {{ graph.nodes.items() | list | length }} {{ graph.nodes is mapping }}`:          "? 3 True",
	`{{ make_temp_relation(this) }}`:               "m__dbt_tmp",
	`{{ this.to_dict() }} {{ 'a'.translate({}) }}`: "? ?",
	`{{ {'a': 1, 'b': 2}.keys() - ['a'] }} {{ modules.itertools.islice('abc', 2) | list }} {{ modules.datetime.date(2024, 1, 2).toordinal() }}`: "{'b'} ['a', 'b'] 738887",
	`{% set columns = adapter.get_columns_in_relation(ref('open')) %}{% for c in columns %} {% if c.name | lower == 'x' %}yes{% endif %}{% endfor %}
{% for c in columns %}{% if c.dtype == 'x' %}yes{% endif %}{% endfor %}`: "yes ?",
	`{{ fromjson('[1', 0) }} {{ fromjson('1 2') }} {{ fromjson('') }} {{ fromjson('{"a":}') }} {{ context }}`:                                                                           "0 None None None ?",
	`{{ 'pick' in context.keys() }} {{ dbt_utils.keys() | first }} {{ builtins.ref.config.project_name }} {{ model.checksum.name }}`:                                                    "True default__greet shop sha256",
	`{% do adapter.drop_schema(ref('orders')) %}{{ adapter.get_relation('db', 'main', 'orders') }}`:                                                                                     "?",
	`{{ adapter.get_relation('db', 'main', 'OPEN').type }}`:                                                                                                                             "view",
	`{{ ref('orders') }} {{ ref('inline') }} {{ this }} {{ var('table') }} {{ ref('gone') }}`:                                                                                           "db.main.orders __dbt__cte__inline db.main.m db.main.orders ?",
	`{{ this.include(database=false).quote(schema=true) }} {{ this.incorporate(path={'schema': 's'}) }}`:                                                                                `"main".m db.s.m`,
	`{{ this is mapping }} {{ this.get('metadata', {}).type }} {{ {this: 1}[this] }} {{ this == ref('orders') }}`:                                                                       "True Relation 1 False",
	`{{ var('limit') + 1 }} {{ var('no', none) }} {{ var.has_var('no') }} {{ env_var('SET') }} {{ env_var('NO') }}`:                                                                     "4 None False yes ?",
	`{{ dbt_utils.greet() }} {{ adapter.dispatch('wave', 'dbt_utils')() }} {{ dbt.type_bigint() }}`:                                                                                     "root parent int8",
	`{{ config(meta={'a': 1}) }}{{ config.get('meta').a }} {{ config.get('x', 2) }} {{ model.config.materialized }} {{ model.path }}`:                                                   "1 2 view m.sql",
	`{{ graph.nodes.values() | selectattr('config.materialized', 'eq', 'ephemeral') | map(attribute='name') | join }}`:                                                                  "inline",
	`{% for c in adapter.get_columns_in_relation(ref('orders')) %}{{ c.quoted }} {{ c.data_type }} {{ c.is_number() }} {% endfor %}`:                                                    `"id" integer True "note" ? False`,
	`{{ 'x' in adapter.get_columns_in_relation(ref('open')) | map(attribute='name') | list }}`:                                                                                          "True",
	`{{ dbt_utils.star(ref('orders')) }} {{ dbt_utils.star(ref('open'), except=['a']) }}`:                                                                                               "id,note * exclude (a)",
	`{{ adapter.get_relation('db', 'main', 'orders') }} {{ adapter.get_relation('db', 'main', 'x') }} {{ load_relation(this) }}`:                                                        "db.main.orders ? None",
	`{{ run_query('x').columns[0].values() }} {% call statement('s') %}x{% endcall %}{{ load_result('s').data[0] }}`:                                                                    "? ?",
	`{{ run_started_at.year }} {{ invocation_id }} {{ get_revoke_sql() }} {{ context.get('pick') is callable }}`:                                                                        "? ? ? True",
	`{{ fromjson('{"b": [1, 2.5], "a": null}') }} {{ tojson({'a': (1,)}) }} {{ fromyaml('a: yes') }} {{ toyaml({'a': [1, '2']}) }}`:                                                     `{'b': [1, 2.5], 'a': None} {"a": [1]} {'a': True} a: - 1 - '2'`,
	`{{ zip([1, 2], 'ab') | list }} {{ set([1, 1]) }} {{ set(1) }} {{ local_md5('a')[:6] }}`:                                                                                            "[(1, 'a'), (2, 'b')] {1} None 0cc175",
	`{% set re = modules.re %}{{ re.sub('(?P<a>\\w)(\\d)', '\\2\\g<a>', 'x1 y2') }} {{ re.findall('a(?=b)', 'abAB', re.I) }} {{ re.match('b', 'ab') }} {{ re.split(',\\s*', 'a, b') }}`: "1x 2y ['a', 'A'] None ['a', 'b']",
	`{% set d = modules.datetime %}{{ d.date(2024, 1, 31) + d.timedelta(days=30) }} {{ (d.datetime.strptime('2024-02-01', '%Y-%m-%d') - d.datetime(2024, 1, 1, 12)) }}`:                 "2024-03-01 30 days, 12:00:00",
	`{{ modules.datetime.datetime(2024, 7, 1, tzinfo=modules.pytz.utc).astimezone(modules.pytz.timezone('Europe/Oslo')).isoformat() }}`:                                                 "2024-07-01T02:00:00+02:00",
	`{{ modules.itertools.product([1, 2], 'a') | list }} {{ modules.itertools.combinations('abc', 2) | map('join') | list }}`:                                                           "[(1, 'a'), (2, 'a')] ['ab', 'ac', 'bc']",
	`{{ dbt.listagg(measure='a', order_by_clause='order by b') }} {{ dates_in_range('20240131', '20240201') }}`:                                                                         "listagg(a, ',') within group (order by b) ['20240131', '20240201']",
}

func TestContext(t *testing.T) {
	w := newWorld("redshift", "")
	for source, want := range contextCases {
		if got := w.render(w.model("m", source), render.Request{}); shown(got.SQL) != want || len(got.Diagnostics) > 0 {
			t.Errorf("%s\n got %s %v\nwant %s", source, shown(got.SQL), got.Diagnostics, want)
		}
	}
}

func TestFirstPass(t *testing.T) {
	const source = `{{ config(materialized='incremental', schema='mart', tags='a', post_hook=["{{ ref('audit') }}", 'vacuum ' ~ this]) }}
		{{ pick('orders') }} {{ source('raw', 'items') }} {% if is_incremental() %}{{ ref('later') }}{% endif %}`
	w := newWorld("duckdb", "")
	_, found := w.discover(w.model("m", source))
	var names []string
	for _, reference := range found.References {
		names = append(names, reference.NameSpan.In(source))
	}
	if !slices.Equal(names, []string{"orders", "items", "audit"}) || found.Relation.Schema != "main_mart" {
		t.Errorf("references are %v, relation is %v", names, found.Relation)
	}
	if hook := found.Config.Hooks("post_hook")[1].SQL; hook != "vacuum {{ this }}" {
		t.Errorf("hook is %q", hook)
	}
	if !slices.Contains(found.MacroNames, "pick") || !slices.Contains(found.MacroNames, "duckdb__generate_schema_name") {
		t.Errorf("looked for %v", found.MacroNames)
	}
}

func TestSecondPassOnlyWhenNeeded(t *testing.T) {
	w := newWorld("duckdb", "")
	for source, want := range map[string]bool{
		`{{ ref('orders') }} {{ this }} {{ is_incremental() }} {{ model.name }} {{ dbt.type_int() }}`: false,
		`{{ ref('orders').schema }}`: true, `{{ execute }}`: true, `{{ run_query('x').rows[0].a }}`: true,
		`{{ ref('orders') | upper }}`: true, `{{ graph.nodes.values() }}`: true,
	} {
		if _, found := w.discover(w.model("m", source)); found.NeedsSecondPass != want || (found.Output == nil) != want || len(found.Diagnostics) > 0 {
			t.Errorf("%s: got %+v", source, found)
		}
	}
}

func TestOverrides(t *testing.T) {
	w := newWorld("duckdb", `
		{% macro ref(name) %}{{ return(builtins.ref(name).include(database=false)) }}{% endmacro %}
		{% macro generate_schema_name(custom, node) %} {{ custom or node.fqn[0] }} {% endmacro %}`)
	if got := w.render(w.model("m", "{{ ref('orders') }}"), render.Request{}); got.SQL != "shop.orders" || got.Tables[0].Written != got.SQL {
		t.Errorf("got %+v", got)
	}
}

func TestErrorsThatRestOnAGuessedTargetAreWarnings(t *testing.T) {
	w := newWorld("duckdb", "")
	w.project.Target.Implicit = true
	_, found := w.discover(w.model("m", "{{ target.role.lower() }}{{ exceptions.raise_compiler_error('no') if target.type != 'trino' }}"))
	if len(found.Diagnostics) != 1 || found.Diagnostics[0].Severity != diag.Warning {
		t.Errorf("got %v", found.Diagnostics)
	}
}

func TestMovedRelationIsStillItsResource(t *testing.T) {
	w := newWorld("duckdb", "")
	got := w.render(w.model("m", "{{ ref('orders').replace_path(database='far') }} {{ this.replace_path(schema='old') }}"), render.Request{}).Tables
	if len(got) != 1 || got[0].Written != "far.main.orders" || got[0].Reference.Name != "orders" {
		t.Errorf("got %v", got)
	}
}

func TestNamesWithoutADatabase(t *testing.T) {
	w := newWorld("sqlite", "")
	if got := w.render(w.model("m", "{{ this }} {{ api.Relation.create('d', 's', 't') }}"), render.Request{}).SQL; got != "main.m s.t" {
		t.Errorf("got %q", got)
	}
}

// recorder is a warehouse that gives every query the same two rows.
type recorder struct {
	render.Warehouse
	queries []string
}

func (r *recorder) Query(_ context.Context, sql string) ([]render.Column, [][]any, error) {
	r.queries = append(r.queries, sql)
	return []render.Column{{Name: "id"}, {Name: "name"}}, [][]any{{int64(1), "a"}, {int64(2), nil}}, nil
}

func TestQueryResults(t *testing.T) {
	w := newWorld("duckdb", "")
	model := w.model("m", `{% set r = run_query('q') %}{{ r | length }} {{ r.columns[0].values() }} {{ r.rows[0].name }} {{ r[1]['name'] }}
		{% call statement('s') %}q{% endcall %}{{ load_result('s').data }} {{ config.get('unique_key', 'k') }}`)
	got := w.render(model, render.Request{Run: &render.Run{Warehouse: &recorder{}}})
	if want := "2 (1, 2) a None [(1, 'a'), (2, None)] None"; shown(got.SQL) != want {
		t.Errorf("got %q %v", got.SQL, got.Diagnostics)
	}
}

func TestBuildNeitherGuessesNorSkips(t *testing.T) {
	w := newWorld("duckdb", "")
	for source, reason := range map[string]string{
		`{% if env_var('NO') %}{% do run_query('drop') %}{% endif %}`:              "NO is not set",
		`{% for x in env_var('NO') %}{% do run_query('drop') %}{% endfor %}`:       "NO is not set",
		`{% do env_var('NO') and run_query('drop') %}`:                             "NO is not set",
		`{% do run_query('drop ' ~ env_var('NO')) %}`:                              "NO is not set",
		`{{ exceptions.raise_compiler_error('guard') }}{% do run_query('drop') %}`: "guard",
		`{{ var('guard') }}{% do run_query('drop') %}`:                             "guard",
		`{{ 1 + }}{% do run_query('drop') %}`:                                      "Expected",
		`{% do persist_docs(this, model) %}`:                                       "persist_docs is not supported",
	} {
		warehouse := &recorder{}
		got := w.render(w.model("m", source), render.Request{Run: &render.Run{Warehouse: warehouse}})
		if len(warehouse.queries) > 0 || len(got.Diagnostics) != 1 || !strings.Contains(got.Diagnostics[0].Message, reason) {
			t.Errorf("%s ran %v and gave %v", source, warehouse.queries, got.Diagnostics)
		}
	}
}

func TestUnrenderedNameStaysOutOfSQL(t *testing.T) {
	w := newWorld("duckdb", "")
	w.entries["orders"].Relation.Schema = "{{ env_var('NO') }}"
	if got := w.render(w.model("m", "'{{ ref('orders') }}'"), render.Request{}).SQL; got != "'db.runnel_unknown.orders'" {
		t.Errorf("got %q", got)
	}
}

func TestUnitTestOverrides(t *testing.T) {
	w := newWorld("duckdb", "")
	run := &render.Run{Overrides: render.Overrides{
		Macros: data.Map{{Key: "is_incremental", Value: true}, {Key: "dbt_utils.star", Value: "a"}},
		Vars:   data.Map{{Key: "limit", Value: "v"}}, Env: data.Map{{Key: "SET", Value: "e"}},
	}}
	model := w.model("m", "{{ dbt.is_incremental() }} {{ dbt_utils.star() }} {{ var('limit') }} {{ env_var('SET') }}")
	if got := w.render(model, render.Request{Run: run}).SQL; got != "True a v e" {
		t.Errorf("got %q", got)
	}
}

func TestDiagnostics(t *testing.T) {
	w := newWorld("duckdb", "")
	for _, c := range []struct {
		source, at string
		code       diag.Code
		message    string
	}{
		{"{{ pik('a') }}", "pik", diag.UnknownMacro, "Did you mean 'pick'?"},
		{"{{ reff('a') }}", "reff", diag.UnknownMacro, "Did you mean 'ref'?"},
		{"{{ dbt_utils.stars() }}", "stars", diag.UnknownMacro, "Did you mean 'star'?"},
		{"{{ dbt_util.star() }}", "dbt_util", diag.UnknownMacro, "Did you mean 'dbt_utils'?"},
		{"{{ dbt.date_add() }}", "date_add", diag.UnknownMacro, "Did you mean 'dateadd'?"},
		{"{{ var('limt') }}", "limt", diag.UnknownVar, "Did you mean 'limit'?"},
		{"{{ needs_var() }}", "needs_var()", diag.UnknownVar, "'absent'"},
		{"{{ ref(orders) }}", "ref(orders)", diag.JinjaError, "needs quotes"},
		{"{{ env_var('DBT_ENV_SECRET_KEY') }}", "DBT_ENV_SECRET_KEY", diag.JinjaError, "only in profiles.yml"},
		{"{{ exceptions.raise_compiler_error('no') }}", "exceptions.raise_compiler_error('no')", diag.JinjaError, "no"},
		{"{{ config(post_hook='{{ nope() }}') }}", "nope", diag.UnknownMacro, "'nope'"},
	} {
		_, found := w.discover(w.model("m", c.source))
		if got := found.Diagnostics; len(got) != 1 || got[0].Code != c.code || got[0].Span.In(c.source) != c.at || !strings.Contains(got[0].Message, c.message) {
			t.Errorf("%s: got %v", c.source, got)
		}
		if strings.Contains(fmt.Sprint(found, found.Output), "hunter2") {
			t.Errorf("%s leaks a secret", c.source)
		}
	}
}

func TestGenericTest(t *testing.T) {
	w := newWorld("duckdb", "")
	test := w.model("t", "")
	test.Kind, test.Config = project.Test, project.Config{Map: data.Map{{Key: "where", Value: "a"}}}
	test.Test = &project.GenericTest{Macro: "positive", Column: "id", Subject: project.Reference{Kind: project.Model, Name: "orders"},
		Arguments: data.Map{{Key: "floor", Value: "var('limit')"}}}
	if _, found := w.discover(test); found.Config.String("severity") != "warn" || len(found.References) > 0 {
		t.Errorf("got %+v", found)
	}
	if got := w.render(test, render.Request{}).SQL; got != "(select * from db.main.orders where a) dbt_subquery id 4" {
		t.Errorf("got %q", got)
	}
	test.Test.Macro = "uniqe"
	if _, found := w.discover(test); len(found.Diagnostics) != 1 || !strings.Contains(found.Diagnostics[0].Message, "'unique'?") {
		t.Errorf("got %v", found.Diagnostics)
	}
}

func TestBuiltinMacrosRenderOnEveryDialect(t *testing.T) {
	calls := strings.Fields(`any_value('a') array_append('a',1) array_concat('a','b') array_construct() array_construct([1]) bool_or('a')
		cast('a','b') safe_cast('a','b') cast_bool_to_text('a') concat(['a','b']) current_timestamp() current_timestamp_backcompat()
		current_timestamp_in_utc_backcompat() date(2024,1,2) date_trunc('week','a') dateadd('quarter',1,'a') datediff('a','b','week')
		datediff('a','b','month') datediff('a','b','hour') last_day('a','month') escape_single_quotes("'") except() hash('a') length('a')
		listagg('a') position('a','b') replace('a','b','c') right('a',1) split_part('a','b',-1) type_numeric() type_string() generate_series(12)`)
	for _, d := range dialects.All {
		w := newWorld(d.Name, "")
		for _, call := range calls {
			got := w.render(w.model("m", "{{ dbt."+call+" }}"), render.Request{})
			if got.SQL == "" || len(got.Diagnostics)+len(got.Holes) > 0 || strings.Count(got.SQL, "(") != strings.Count(got.SQL, ")") || strings.Contains(got.SQL, "None") {
				t.Errorf("%s, %s: got %q %v", d, call, got.SQL, got.Diagnostics)
			}
		}
	}
}

func TestExpand(t *testing.T) {
	scope := render.Scope{Vars: data.Map{{Key: "n", Value: int64(2)}}, Env: map[string]string{"N": "5"}}
	for source, want := range map[string]any{
		"{{ var('n') }}": int64(2), "{{ env_var('N') }}": "5", "{{ env_var('N') | as_number }}": int64(5), "a{{ var('n') }}": "a2",
		"{{ 'True' | as_bool }}": true, "{{ '[1]' | as_native }}": []any{int64(1)}, "{{ 1 | as_text }}": "1",
		"a{{ env_var('NO') }}": data.Unknown{Reason: "the environment variable NO is not set"},
	} {
		if got, problems := render.Expand(scope, text.Excerpt{Text: source}); !reflect.DeepEqual(got, want) || len(problems) > 0 {
			t.Errorf("%s: got %#v %v", source, got, problems)
		}
	}
}

func TestErrorsHideSecrets(t *testing.T) {
	scope := render.Scope{Secrets: true, Env: map[string]string{"DBT_ENV_SECRET_KEY": `hunter2\x`}}
	for _, filters := range []string{"as_number", "upper | as_bool"} {
		_, problems := render.Expand(scope, text.Excerpt{Text: "{{ env_var('DBT_ENV_SECRET_KEY') | " + filters + " }}"})
		if len(problems) != 1 || strings.Contains(strings.ToLower(problems[0].Message), "hunter2") {
			t.Errorf("%s: got %v", filters, problems)
		}
	}
}

func TestDescription(t *testing.T) {
	const source = "a {{ doc('pkg', 'id') }} b"
	got, _ := render.Description(render.Scope{}, text.Excerpt{Text: source})
	if use := got.Docs[0]; got.Text != "a  b" || use.At != 2 || use.Package != "pkg" || use.Location.Span.In(source) != "id" {
		t.Errorf("got %+v", got)
	}
	// As in dbt, only a description with a tag loses its last line break.
	for written, want := range map[string]string{"{{ 1 }}\n": "1", "1\n": "1\n"} {
		if got, _ := render.Description(render.Scope{}, text.Excerpt{Text: written}); got.Text != want {
			t.Errorf("%q gave %q, want %q", written, got.Text, want)
		}
	}
}
