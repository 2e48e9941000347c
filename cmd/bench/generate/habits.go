package generate

// habit is a way of using macros that makes some real projects slow to compile. It is added to the layered shape.
type habit struct {
	inModel string
	files   map[string]string
}

var habits = map[Shape]habit{
	GraphInRef: {files: map[string]string{"macros/ref.sql": `{% macro ref(name) -%}
    {%- set relation = builtins.ref(name) -%}
    {%- if execute -%}
        {%- set found = graph.nodes.get('model.generated.' ~ name) -%}
        {%- if found and 'shared' in found.tags -%}
            {{ return(relation.replace_path(schema='shared')) }}
        {%- endif -%}
    {%- endif -%}
    {{ return(relation) }}
{%- endmacro %}
`}},
	Settings: {
		inModel: "{% set settings = project_settings() %}{{ config(meta={'owner': settings.area_7_owner}) }}\n",
		files: map[string]string{"macros/settings.sql": `{% macro project_settings() -%}
    {%- set settings = {} -%}
    {%- for area in range(100) -%}
        {%- set key = 'area_' ~ area ~ '_owner' -%}
        {%- do settings.update({key: var(key, 'team_' ~ area % 5)}) -%}
    {%- endfor -%}
    {{ return(settings) }}
{%- endmacro %}
`},
	},
}
