Names, statements and relations. Each default__x also gives an x that dispatches to it.

{% macro default__generate_database_name(custom_database_name=none, node=none) -%}
  {{ return(target.database if custom_database_name is none else custom_database_name) }}
{%- endmacro %}

{% macro default__generate_schema_name(custom_schema_name=none, node=none) -%}
  {{ target.schema }}{{ '_' ~ custom_schema_name | trim if custom_schema_name is not none }}
{%- endmacro %}

{% macro generate_schema_name_for_env(custom_schema_name, node) -%}
  {{ custom_schema_name | trim if custom_schema_name is not none and target.name == 'prod' else target.schema }}
{%- endmacro %}

{% macro default__generate_alias_name(custom_alias_name=none, node=none) -%}
  {{ return(custom_alias_name or node.name ~ ('_v' ~ node.version | replace('.', '_') if node.version)) }}
{%- endmacro %}

{% macro statement(name=none, fetch_result=false, auto_begin=true, language='sql') -%}
  {%- if execute %}{% do store_result(name, *adapter.execute(caller())) %}{% endif -%}
{%- endmacro %}

{% macro noop_statement(name=none, message=none, code=none, rows_affected=none, res=none) -%}
  {%- do caller() %}{% do store_result(name, message, res) -%}
{%- endmacro %}

{% macro run_query(sql) %}{{ return(adapter.execute(sql)[1] if execute else none) }}{% endmacro %}

{% macro set_sql_header(config) %}{{ config.set('sql_header', caller()) }}{% endmacro %}

{% macro _config_or_flag(name, flag) %}{{ return(flag if config.get(name) is none else config.get(name)) }}{% endmacro %}
{% macro should_full_refresh() %}{{ return(_config_or_flag('full_refresh', flags.FULL_REFRESH)) }}{% endmacro %}
{% macro should_store_failures() %}{{ return(_config_or_flag('store_failures', flags.STORE_FAILURES)) }}{% endmacro %}

{% macro make_hook_config(sql, inside_transaction) %}{{ tojson(dict(sql=sql, transaction=inside_transaction)) }}{% endmacro %}
{% macro before_begin(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}
{% macro in_transaction(sql) %}{{ make_hook_config(sql, true) }}{% endmacro %}
{% macro after_commit(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}

{% macro load_cached_relation(relation) %}{{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) }}{% endmacro %}
{% macro load_relation(relation) %}{{ return(load_cached_relation(relation)) }}{% endmacro %}
{% macro default__get_columns_in_relation(relation) %}{{ return(adapter.get_columns_in_relation(relation)) }}{% endmacro %}

{% macro default__get_or_create_relation(database, schema, identifier, type) %}
  {% set found = adapter.get_relation(database, schema, identifier) %}
  {{ return((true, found) if found else (false, api.Relation.create(database, schema, identifier, type))) }}
{% endmacro %}

{% macro default___longest_name() %}{{ return(none) }}{% endmacro %}
{% macro _suffixed(relation, suffix) %}
  {% set room = _longest_name() - suffix | length if _longest_name() else none %}
  {{ return(relation.replace_path(identifier=relation.identifier[:room] ~ suffix)) }}
{% endmacro %}
{% macro default__make_intermediate_relation(base_relation, suffix='__dbt_tmp') %}{{ return(_suffixed(base_relation, suffix)) }}{% endmacro %}
{% macro default__make_temp_relation(base_relation, suffix='__dbt_tmp') %}
  {{ return(_temporary(_suffixed(base_relation, suffix))) }}
{% endmacro %}
{% macro default___temporary(relation) %}{{ return(relation) }}{% endmacro %}
{% macro _unqualified(relation) %}{{ return(relation.include(database=false, schema=false)) }}{% endmacro %}
{% macro default__make_backup_relation(base_relation, backup_relation_type, suffix='__dbt_backup') %}
  {{ return(_suffixed(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{% endmacro %}

{% macro default__get_empty_subquery_sql(select_sql, select_sql_header=none) -%}
  {{ select_sql_header or '' }} select * from ({{ select_sql }}
  ) as no_rows where 1 = 0
{%- endmacro %}
{% macro default__get_columns_in_query(select_sql) %}{{ return(get_column_schema_from_query(select_sql) | map(attribute='name') | list) }}{% endmacro %}
{% macro get_column_schema_from_query(select_sql, select_sql_header=none) %}
  {{ return(adapter.get_column_schema_from_query(get_empty_subquery_sql(select_sql, select_sql_header))) }}
{% endmacro %}

{% macro get_quoted_csv(column_names) -%}
  {% for name in column_names %}{{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro _run(sql) %}{% do run_query(sql) %}{% endmacro %}
{% macro default___schema_of(relation) %}{{ return(relation.without_identifier()) }}{% endmacro %}
{% macro default__create_schema(relation) %}{{ _run('create schema if not exists ' ~ _schema_of(relation)) }}{% endmacro %}
{% macro default__drop_schema(relation) %}{{ _run('drop schema if exists ' ~ _schema_of(relation) ~ ' cascade') }}{% endmacro %}
{% macro default__truncate_relation(relation) %}{{ _run('delete from ' ~ relation) }}{% endmacro %}
{% macro default__drop_relation(relation) -%}
  {{ _run('drop ' ~ (relation.type or 'table') ~ ' if exists ' ~ relation ~ _with_dependants()) }}
{%- endmacro %}
{% macro default___with_dependants() %}{% endmacro %}
{% macro drop_relation_if_exists(relation) %}{{ adapter.drop_relation(relation) if relation is not none }}{% endmacro %}
{% macro default__rename_relation(from_relation, to_relation) -%}
  {{ _run('alter ' ~ (from_relation.type or 'table') ~ ' ' ~ from_relation ~ ' rename to ' ~ to_relation.include(database=false, schema=false)) }}
{%- endmacro %}

{% macro default__create_table_as(temporary, relation, compiled_code, language='sql') -%}
  create {{ 'temporary ' if temporary }}table {{ relation.include(database=false, schema=false) if temporary else relation }} as {{ compiled_code }}
{% endmacro %}
{% macro default__get_create_table_as_sql(temporary, relation, sql) %}{{ create_table_as(temporary, relation, sql) }}{% endmacro %}
{% macro default__create_view_as(relation, sql) %}create view {{ relation }} as {{ sql }}
{% endmacro %}
{% macro default__get_create_view_as_sql(relation, sql) %}{{ create_view_as(relation, sql) }}{% endmacro %}

{% macro py_current_timestring() %}{{ modules.datetime.datetime.now().strftime('%Y%m%d%H%M%S%f') }}{% endmacro %}
{% macro convert_datetime(date_str, date_fmt) %}{{ return(modules.datetime.datetime.strptime(date_str | string, date_fmt)) }}{% endmacro %}
{% macro dates_in_range(start_date_str, end_date_str=none, in_fmt='%Y%m%d', out_fmt='%Y%m%d') %}
  {% set first, dates = convert_datetime(start_date_str, in_fmt), [] %}
  {% for offset in range((convert_datetime(end_date_str or start_date_str, in_fmt) - first).days + 1) %}
    {% set date = first + modules.datetime.timedelta(offset) %}
    {% do dates.append(date.strftime(out_fmt) if out_fmt else date) %}
  {% endfor %}
  {{ return(dates) }}
{% endmacro %}
{% macro partition_range(raw_partition_date, date_fmt='%Y%m%d') %}
  {{ return(dates_in_range(*(raw_partition_date | string).split(','), in_fmt=date_fmt)) }}
{% endmacro %}
