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
{% macro clickhouse__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  arrayStringConcat(groupArray{{ '(' ~ limit_num ~ ')' if limit_num }}({{ measure }}), {{ delimiter_text }})
{%- endmacro %}
{% macro clickhouse__replace(field, old_chars, new_chars) %}replaceAll({{ field }}, {{ old_chars }}, {{ new_chars }}){% endmacro %}
{% macro clickhouse__split_part(string_text, delimiter_text, part_number) -%}
  splitByString({{ delimiter_text }}, {{ string_text }})[{{ part_number }}]
{%- endmacro %}
