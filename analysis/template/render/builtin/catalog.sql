What the adapter's methods ask of the warehouse's catalog.

{% macro _folded(name) %}{{ return("'" ~ dbt.escape_single_quotes(name | trim('"`') | lower) ~ "'") }}{% endmacro %}

{% macro _in_database(column, database) %}{{ return('lower(' ~ column ~ ') = ' ~ _folded(database) if database else '1 = 1') }}{% endmacro %}

{% macro default__list_schemas(database) %}
  {{ return(run_query('select distinct schema_name from information_schema.schemata where ' ~ _in_database('catalog_name', database))) }}
{% endmacro %}

{% macro default__list_relations_without_caching(schema_relation) %}
  {% set query %}
    select table_catalog, table_name, table_schema, case when table_type = 'VIEW' then 'view' else 'table' end as kind
    from information_schema.tables
    where lower(table_schema) = {{ _folded(schema_relation.schema) }} and {{ _in_database('table_catalog', schema_relation.database) }}
    order by table_name
  {% endset %}
  {{ return(run_query(query).rename(['database', 'name', 'schema', 'type']) if execute else none) }}
{% endmacro %}

{% macro _adapter_check_schema_exists(database, schema) %}
  {% set query = 'select 1 from information_schema.schemata where lower(schema_name) = ' ~ _folded(schema) %}
  {{ return(execute and run_query(query ~ ' and ' ~ _in_database('catalog_name', database)) | length > 0) }}
{% endmacro %}

{% macro _adapter_already_exists(schema, name) %}{{ return(adapter.get_relation(target.database, schema, name) is not none) }}{% endmacro %}

{% macro _adapter_get_columns_in_table(schema, identifier) %}
  {{ return(adapter.get_columns_in_relation(api.Relation.create(target.database, schema, identifier))) }}
{% endmacro %}

{% macro _adapter_quote_seed_column(column, quote_config) %}{{ return(column if quote_config is false else adapter.quote(column)) }}{% endmacro %}

{% macro default__alter_column_type(relation, column_name, new_column_type) -%}
  {{ _run('alter table ' ~ relation ~ ' alter column ' ~ adapter.quote(column_name) ~ ' set data type ' ~ new_column_type) }}
{%- endmacro %}

{% macro default__alter_relation_add_remove_columns(relation, add_columns=none, remove_columns=none) -%}
  {% for column in add_columns or [] %}
    {% do _run('alter table ' ~ relation ~ ' add column ' ~ adapter.quote(column.name) ~ ' ' ~ column.data_type) %}
  {% endfor %}
  {% for column in remove_columns or [] %}
    {% do _run('alter table ' ~ relation ~ ' drop column ' ~ adapter.quote(column.name)) %}
  {% endfor %}
{%- endmacro %}

{% macro _adapter_expand_target_column_types(from_relation, to_relation) %}
  {% set targets = adapter.get_columns_in_relation(to_relation) %}
  {% for wider in adapter.get_columns_in_relation(from_relation) %}
    {% for column in targets if column.name == wider.name and column.char_size and column.can_expand_to(wider) %}
      {% do alter_column_type(to_relation, column.name, wider.data_type) %}
    {% endfor %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{% macro sql_convert_columns_in_relation(table) %}
  {% set columns = [] %}
  {% for row in table %}{% do columns.append(api.Column(*row)) %}{% endfor %}
  {{ return(columns) }}
{% endmacro %}
