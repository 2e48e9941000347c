package generate

import (
	"fmt"
	"path"
	"strings"
)

// layout is what differs between the dbt and the SQLBuild form of one project.
type layout interface {
	ref(*Model) string
	macro(name string, arguments ...string) string
	model(model *Model, query string, isTable bool) string
	// finish adds the settings, the macros and the YAML.
	finish(*generator)
}

// describedColumns is how many of a model's columns have a description. The first also has two tests.
const describedColumns = 10

func described(model *Model) []Column {
	return model.Columns[:min(describedColumns, len(model.Columns))]
}

func describe(column Column) string {
	return "The " + strings.ReplaceAll(column.Name, "_", " ") + " as last reported."
}

func quoted(arguments []string) string { return "'" + strings.Join(arguments, "', '") + "'" }

type dbtLayout struct{}

func (dbtLayout) ref(model *Model) string { return "{{ ref('" + model.Name + "') }}" }

func (dbtLayout) macro(name string, arguments ...string) string {
	return "{{ " + name + "(" + quoted(arguments) + ") }}"
}

func (dbtLayout) model(_ *Model, query string, isTable bool) string {
	if isTable {
		return "{{ config(materialized='table', tags=['nightly']) }}\n\n" + query
	}
	return query
}

// MacroFile holds the macro that every model of a dbt project calls.
const MacroFile = "macros/rounded.sql"

func (dbtLayout) finish(g *generator) {
	g.Files["dbt_project.yml"] = "name: generated\nprofile: generated\nvars:\n  digits: 2\nmodels:\n  generated:\n    +materialized: table\n"
	g.Files["profiles.yml"] = "generated:\n  target: dev\n  outputs:\n    dev: {type: duckdb, path: generated.duckdb, threads: 2}\n"
	g.Files[MacroFile] = "{% macro rounded(value) -%}\n    round({{ value }}, {{ var('digits') }})\n{%- endmacro %}\n"
	g.Files["macros/tidy.sql"] = `{% macro tidy(value, type) -%}
    {%- set steps = {'varchar': ['trim', 'lower'], 'integer': ['abs'], 'double': ['abs', 'ceil']}.get(type, []) -%}
    cast({{ wrapped(value, steps) }} as {{ type }})
{%- endmacro %}

{% macro wrapped(value, functions) -%}
    {%- set result = namespace(sql=value) -%}
    {%- for function in functions -%}
        {%- set result.sql = function ~ '(' ~ result.sql ~ ')' -%}
    {%- endfor -%}
    {{ return(result.sql) }}
{%- endmacro %}
`
	files := map[string]*strings.Builder{}
	for _, model := range g.Project.Models {
		file := path.Dir(model.Path) + "/schema.yml"
		if g.Shape == OneYAML {
			file = "models/schema.yml"
		}
		if files[file] == nil {
			files[file] = &strings.Builder{}
			files[file].WriteString("version: 2\n\nmodels:\n")
		}
		fmt.Fprintf(files[file], "  - name: %s\n    description: One row for each row of %s.\n    columns:\n", model.Name, model.Main.Name)
		for i, column := range described(model) {
			fmt.Fprintf(files[file], "      - name: %s\n        description: %s\n", column.Name, describe(column))
			if i == 0 {
				files[file].WriteString("        data_tests:\n          - unique\n          - not_null\n")
			}
		}
	}
	for file, content := range files {
		g.Files[file] = content.String()
	}
}

type sqlbuildLayout struct{}

func (sqlbuildLayout) ref(model *Model) string {
	if model.Main == nil {
		return `__seed("` + model.Name + `")`
	}
	return `__ref("` + model.Name + `")`
}

// macro writes the macro's result, since SQLBuild's macros are Python, which Runnel would skip and the peer would run.
func (sqlbuildLayout) macro(name string, arguments ...string) string {
	if name == "rounded" {
		return "round(" + arguments[0] + ", @@digits)"
	}
	return "cast(" + arguments[0] + " as " + arguments[1] + ")"
}

func (sqlbuildLayout) model(model *Model, query string, _ bool) string {
	var header strings.Builder
	fmt.Fprintf(&header, "MODEL (\n  description \"One row for each row of %s.\",\n  columns (\n", model.Main.Name)
	for i, column := range described(model) {
		audits := ""
		if i == 0 {
			audits = ", audits [unique, not_null]"
		}
		fmt.Fprintf(&header, "    %s (description \"%s\"%s),\n", column.Name, describe(column), audits)
	}
	return header.String() + "  ),\n);\n\n" + query
}

func (sqlbuildLayout) finish(g *generator) {
	g.Files["sqlbuild_project.toml"] = `name = "generated"
adapter = "duckdb"
default_target = "dev"

[connections.main]
database = "generated.duckdb"

[targets.dev]
connection = "main"
schema = "main"

[defaults]
materialized = "table"

[vars]
digits = "2"
`
	for _, seed := range g.seeds {
		var entry strings.Builder
		fmt.Fprintf(&entry, "seeds:\n  - name: %s\n    description: Rows as exported.\n    columns:\n", seed.Name)
		for _, column := range seed.Columns {
			fmt.Fprintf(&entry, "      - {name: %s, type: %s}\n", column.Name, strings.ToUpper(column.Type))
		}
		g.Files["seeds/"+seed.Name+".yml"] = entry.String()
	}
}
