What a project's own incremental strategy builds on. Runnel's own strategies do not go through these.

{% macro _quoted_names(columns) %}{{ return(columns | map(attribute='quoted') | list) }}{% endmacro %}
{% macro _as_list(value) %}{{ return([value] if value is string else value or []) }}{% endmacro %}

{% macro get_insert_into_sql(target_relation, temp_relation, dest_columns) -%}
  {%- set names = _quoted_names(dest_columns) | join(', ') -%}
  insert into {{ target_relation }} ({{ names }}) select {{ names }} from {{ temp_relation }}
{%- endmacro %}

{% macro default__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set keys = _as_list(unique_key) | join(', ') -%}
  {%- if keys -%}
    delete from {{ target }} as DBT_INTERNAL_DEST where ({{ keys }}) in (select {{ keys }} from {{ source }} as DBT_INTERNAL_SOURCE)
    {%- for predicate in _as_list(incremental_predicates) %} and ({{ predicate }}){% endfor %};
  {% endif -%}
  {{ get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{% macro default__get_merge_update_columns(merge_update_columns, merge_exclude_columns, dest_columns) %}
  {% set left, updated = _as_list(merge_exclude_columns) | map('lower') | list, [] %}
  {% for column in dest_columns if column.name | lower not in left %}{% do updated.append(column.quoted) %}{% endfor %}
  {{ return(merge_update_columns or updated) }}
{% endmacro %}

{% macro default__get_merge_unique_key_match(source_unique_key, target_unique_key) %}{{ return(equals(source_unique_key, target_unique_key) | trim) }}{% endmacro %}

{% macro default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  merge into {{ target }} as DBT_INTERNAL_DEST using {{ source }} as DBT_INTERNAL_SOURCE on {{ '1 = 1' if unique_key else '1 = 0' }}
  {%- for key in _as_list(unique_key) %} and {{ get_merge_unique_key_match('DBT_INTERNAL_SOURCE.' ~ key, 'DBT_INTERNAL_DEST.' ~ key) }}{% endfor %}
  {%- for predicate in _as_list(incremental_predicates) %} and ({{ predicate }}){% endfor %}
  {% for name in get_merge_update_columns(config.get('merge_update_columns'), config.get('merge_exclude_columns'), dest_columns) if unique_key -%}
    {{ 'when matched then update set' if loop.first else ',' }} {{ name }} = DBT_INTERNAL_SOURCE.{{ name }}
  {%- endfor %}
  when not matched then insert ({{ _quoted_names(dest_columns) | join(', ') }})
  values (DBT_INTERNAL_SOURCE.{{ _quoted_names(dest_columns) | join(', DBT_INTERNAL_SOURCE.') }})
{%- endmacro %}

{% macro _keyed(write, given) -%}
  {{ write(given.target_relation, given.temp_relation, given.unique_key, given.dest_columns, given.incremental_predicates) }}
{%- endmacro %}
{% macro default__get_incremental_append_sql(arg_dict) %}{{ get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns) }}{% endmacro %}
{% macro default__get_incremental_delete_insert_sql(arg_dict) %}{{ _keyed(get_delete_insert_merge_sql, arg_dict) }}{% endmacro %}
{% macro default__get_incremental_merge_sql(arg_dict) %}{{ _keyed(get_merge_sql, arg_dict) }}{% endmacro %}
{% macro default__get_incremental_default_sql(arg_dict) %}{{ get_incremental_append_sql(arg_dict) }}{% endmacro %}

{% macro default__generate_latest_version_pointer_alias(custom_alias_name=none, node=none) %}{{ (custom_alias_name or node.name) | trim }}{% endmacro %}
