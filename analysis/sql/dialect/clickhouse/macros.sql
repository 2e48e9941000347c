{% macro clickhouse__generate_database_name(custom_database_name, node) %}{% endmacro %}
{% macro clickhouse__any_value(expression) %}any({{ expression }}){% endmacro %}
{% macro clickhouse__array_append(array, new_element) %}arrayPushBack({{ array }}, {{ new_element }}){% endmacro %}
{% macro clickhouse__array_concat(array_1, array_2) %}arrayConcat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro clickhouse__array_construct(inputs, data_type) %}[{{ (inputs or []) | join(', ') }}]{% endmacro %}
{% macro clickhouse__bool_or(expression) %}max({{ expression }}) > 0{% endmacro %}
{% macro clickhouse__current_timestamp() %}now(){% endmacro %}
{% macro clickhouse__date(year, month, day) %}makeDate({{ year }}, {{ month }}, {{ day }}){% endmacro %}
{% macro clickhouse__datediff(first_date, second_date, datepart) %}dateDiff('{{ datepart }}', {{ first_date }}, {{ second_date }}){% endmacro %}
{% macro clickhouse__escape_single_quotes(expression) %}{{ expression | replace("'", "\\'") }}{% endmacro %}
{% macro clickhouse__hash(field) %}lower(hex(MD5(toString({{ field }})))){% endmacro %}
{% macro clickhouse__cast_bool_to_text(field) %}case when {{ field }} then 'true' when not ({{ field }}) then 'false' end{% endmacro %}

An aggregate takes no ORDER BY here, so the values are sorted afterwards, by one key.
{% macro clickhouse__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {%- set words, items = (order_by_clause or '').split(), 'groupArray(' ~ measure ~ ')' -%}
  {%- if words[2] -%}
    {%- set sort = 'arrayReverseSort' if 'desc' in words[3:] | map('lower') else 'arraySort' -%}
    {%- set items = '%s((item, position) -> position, %s, groupArray(%s))' % (sort, items, words[2].rstrip(',')) -%}
  {%- endif -%}
  arrayStringConcat({{ 'arraySlice(%s, 1, %s)' % (items, limit_num) if limit_num else items }}, {{ delimiter_text }})
{%- endmacro %}

Unlike every other adapter, dbt's for ClickHouse puts the quotes around the two strings itself.
{% macro clickhouse__replace(field, old_chars, new_chars) -%}
  replaceAll({{ field }}, {{ default__string_literal(old_chars) }}, {{ default__string_literal(new_chars) }})
{%- endmacro %}
{% macro clickhouse__split_part(string_text, delimiter_text, part_number) -%}
  splitByString({{ delimiter_text }}, {{ string_text }})[{{ part_number }}]
{%- endmacro %}
