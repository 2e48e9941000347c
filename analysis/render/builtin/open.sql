What analysis writes for dbt_utils' column-listing macros over relations whose columns are not all known.
They return none where a `*` would name other columns than the real macro does.

{% macro _open_star(from, relation_alias=false, except=[], prefix='', suffix='') -%}
  {%- if prefix or suffix or varargs[2] or kwargs.rename %}{{ return(none) }}{% endif -%}
  {{ relation_alias ~ '.' if relation_alias }}*{{ _without(except) }}
{%- endmacro %}

{% macro _open_union_relations(relations, column_override=none, include=[], exclude=[], source_column_name='_dbt_source_relation', where=none) -%}
  {%- if include %}{{ return(none) }}{% endif -%}
  {%- for relation in relations -%}
    (select {% if source_column_name is not none %}cast('' as {{ dbt.type_string() }}) as {{ source_column_name }}, {% endif -%}
    *{{ _without(exclude) }} from {{ relation }}{{ ' where ' ~ where if where }}){{ ' union all ' if not loop.last }}
  {%- endfor -%}
{%- endmacro %}

{% macro _without(columns) -%}
  {%- set word = {'snowflake': 'exclude', 'duckdb': 'exclude', 'redshift': 'exclude', 'bigquery': 'except', 'databricks': 'except', 'clickhouse': 'except'}[target.type] -%}
  {%- if columns and word %} {{ word }} ({{ columns | join(', ') }}){% endif -%}
{%- endmacro %}
