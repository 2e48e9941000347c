{% macro trino__any_value(expression) %}min({{ expression }}){% endmacro %}
{% macro trino__array_append(array, new_element) %}({{ array }} || {{ new_element }}){% endmacro %}
{% macro trino__array_concat(array_1, array_2) %}concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro trino__array_construct(inputs, data_type) -%}
  {% if inputs %}array[{{ inputs | join(', ') }}]
  {%- else %}cast(array[] as array({{ data_type or 'integer' }})){% endif %}
{%- endmacro %}
{% macro trino__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro trino__current_timestamp_backcompat() %}cast(current_timestamp as timestamp){% endmacro %}
{% macro trino__current_timestamp_in_utc_backcompat() %}cast(current_timestamp at time zone 'UTC' as timestamp){% endmacro %}
{% macro trino__date(year, month, day) %}date '{{ modules.datetime.date(year, month, day) }}'{% endmacro %}
{% macro trino__dateadd(datepart, interval, from_date_or_timestamp) -%}
  date_add('{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}
{% macro trino__datediff(first_date, second_date, datepart) -%}
  {% if datepart == 'week' %}(date_diff('day', {{ _trino_sunday(first_date) }}, {{ _trino_sunday(second_date) }}) / 7)
  {%- else %}date_diff('{{ datepart }}', date_trunc('{{ datepart }}', cast({{ first_date }} as timestamp)), date_trunc('{{ datepart }}', cast({{ second_date }} as timestamp))){% endif %}
{%- endmacro %}
{% macro trino__hash(field) %}lower(to_hex(md5(to_utf8(cast({{ field }} as varchar))))){% endmacro %}
{% macro trino__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {% set items = 'array_agg(' ~ measure ~ ' ' ~ (order_by_clause or '') ~ ')' %}array_join({{ 'slice(' ~ items ~ ', 1, ' ~ limit_num ~ ')' if limit_num else items }}, {{ delimiter_text }})
{%- endmacro %}
{% macro trino__right(string_text, length_expression) %}reverse(substr(reverse({{ string_text }}), 1, {{ length_expression }})){% endmacro %}
{% macro trino__split_part(string_text, delimiter_text, part_number) -%}
  element_at(split({{ string_text }}, {{ delimiter_text }}), {{ part_number }})
{%- endmacro %}
{% macro trino__type_numeric() %}decimal({{ 38 if target.type == 'athena' else 28 }}, 6){% endmacro %}
{% macro trino__type_string() %}varchar{% endmacro %}
{% macro trino__type_float() %}double{% endmacro %}

Weeks start on Sunday.
{% macro _trino_sunday(date) %}date_trunc('week', date_add('day', 1, cast({{ date }} as timestamp))){% endmacro %}
