What analysis writes for dbt_utils' column-listing macros over relations whose columns are not all known.
They return none where a `*` would name other columns than the real macro does. The SQL is never run, so it uses
EXCLUDE and BY NAME whatever the engine has.

{% macro _instead_of_star(from, relation_alias=false, except=[], prefix='', suffix='') -%}
  {%- if prefix or suffix or varargs[2] or kwargs.rename or except is string %}{{ return(none) }}{% endif -%}
  {{ relation_alias ~ '.' if relation_alias }}*{{ _without(except) }}
{%- endmacro %}

{% macro _instead_of_union_relations(relations, column_override=none, include=[], exclude=[], source_column_name='_dbt_source_relation', where=none) -%}
  {%- if include %}{{ return(none) }}{% endif -%}
  {%- for relation in relations -%}
    (select {% if source_column_name is not none %}cast('' as {{ dbt.type_string() }}) as {{ source_column_name }}, {% endif -%}
    *{{ _without(exclude) }} from {{ relation }}{{ ' where ' ~ where if where }}){{ ' full union all by name ' if not loop.last }}
  {%- endfor -%}
{%- endmacro %}

The length of a series changes its rows, and none of its columns. The bound itself stays a hole.
{% macro _instead_of_get_powers_of_two(upper_bound) %}{{ return(1) }}{% endmacro %}

{% macro _without(columns) %}{% if columns %} exclude ({{ columns | join(', ') }}){% endif %}{% endmacro %}
