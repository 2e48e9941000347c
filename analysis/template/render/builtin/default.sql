dbt's cross-database macros, for engines that have no version of their own.

{% macro default__any_value(expression) %}any_value({{ expression }}){% endmacro %}
{% macro default__array_append(array, new_element) %}array_append({{ array }}, {{ new_element }}){% endmacro %}
{% macro default__array_concat(array_1, array_2) %}array_cat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro default__array_construct(inputs=none, data_type=none) -%}
  {% if inputs %}array[{{ inputs | join(', ') }}]
  {%- else %}array[]::{{ data_type or dbt.type_int() }}[]{% endif %}
{%- endmacro %}
{% macro default__bool_or(expression) %}bool_or({{ expression }}){% endmacro %}
{% macro default__cast(field, type) %}cast({{ field }} as {{ type }}){% endmacro %}
{% macro default__safe_cast(field, type) %}cast({{ field }} as {{ type }}){% endmacro %}
{% macro default__cast_bool_to_text(field) %}cast({{ field }} as {{ api.Column.translate_type('string') }}){% endmacro %}
{% macro default__concat(fields) %}{{ fields | join(' || ') }}{% endmacro %}
{% macro default__current_timestamp() %}current_timestamp{% endmacro %}
{% macro default__current_timestamp_backcompat() %}current_timestamp::timestamp{% endmacro %}
{% macro default__current_timestamp_in_utc_backcompat() %}{{ dbt.current_timestamp_backcompat() }}{% endmacro %}
{% macro default__snapshot_get_time() %}{{ current_timestamp() }}{% endmacro %}
{% macro default__date(year, month, day) %}to_date('{{ modules.datetime.date(year, month, day) }}', 'YYYY-MM-DD'){% endmacro %}
{% macro default__date_trunc(datepart, date) %}date_trunc('{{ datepart }}', {{ date }}){% endmacro %}
{% macro default__dateadd(datepart, interval, from_date_or_timestamp) -%}
  dateadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}
{% macro default__datediff(first_date, second_date, datepart) %}datediff({{ datepart }}, {{ first_date }}, {{ second_date }}){% endmacro %}
{% macro default__last_day(date, datepart) %}{{ default_last_day(date, datepart) }}{% endmacro %}
{% macro default__equals(expr1, expr2) -%}
{%- if runnel.flag('enable_truthy_nulls_equals_macro') -%}
coalesce(({{ expr1 }}) = ({{ expr2 }}), ({{ expr1 }}) is null and ({{ expr2 }}) is null)
{%- else -%}
({{ expr1 }} = {{ expr2 }})
{%- endif -%}
{%- endmacro %}
{% macro default__escape_single_quotes(expression) %}{{ expression | replace("'", "''") }}{% endmacro %}
{% macro default__except() %}except{% endmacro %}
{% macro default__intersect() %}intersect{% endmacro %}
{% macro default__hash(field) %}md5(cast({{ field }} as {{ api.Column.translate_type('string') }})){% endmacro %}
{% macro default__length(expression) %}length({{ expression }}){% endmacro %}
{% macro default__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  {% set order = ' within group (' ~ order_by_clause ~ ')' if order_by_clause -%}
  {% if limit_num %}array_to_string(array_slice(array_agg({{ measure }}){{ order }}, 0, {{ limit_num }}), {{ delimiter_text }})
  {%- else %}listagg({{ measure }}, {{ delimiter_text }}){{ order }}{% endif %}
{%- endmacro %}
{% macro default__position(substring_text, string_text) %}position({{ substring_text }} in {{ string_text }}){% endmacro %}
{% macro default__replace(field, old_chars, new_chars) %}replace({{ field }}, {{ old_chars }}, {{ new_chars }}){% endmacro %}
{% macro default__right(string_text, length_expression) %}right({{ string_text }}, {{ length_expression }}){% endmacro %}
{% macro default__split_part(string_text, delimiter_text, part_number) -%}
  split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }})
{%- endmacro %}
{% macro default__string_literal(value) %}'{{ value }}'{% endmacro %}
{% macro default__type_bigint() %}bigint{% endmacro %}
{% macro default__type_boolean() %}boolean{% endmacro %}
{% macro default__type_float() %}{{ api.Column.translate_type('float') }}{% endmacro %}
{% macro default__type_int() %}{{ api.Column.translate_type('integer') }}{% endmacro %}
{% macro default__type_numeric() %}{{ api.Column.numeric_type('numeric', 28, 6) }}{% endmacro %}
{% macro default__type_string() %}{{ api.Column.translate_type('string') }}{% endmacro %}
{% macro default__type_timestamp() %}{{ api.Column.translate_type('timestamp') }}{% endmacro %}

{% macro default_last_day(date, datepart) -%}
  {%- set period_start = dbt.date_trunc(datepart, date) -%}
  {%- set next_start = dbt.dateadd(datepart, 1, period_start) -%}
  {{ default__cast(dbt.dateadd('day', -1, next_start), 'date') }}
{%- endmacro %}

{% macro default__get_powers_of_two(upper_bound) %}
  {% set largest = [upper_bound | round(0, 'ceil') | int - 1, 0] | max %}
  {{ return('{:b}'.format(largest) | length) }}
{% endmacro %}

{% macro default__generate_series(upper_bound) -%}
  {%- set places = range(upper_bound | int | string | length) -%}
  with digits as ({% for digit in range(10) %}select {{ digit }} as digit{{ ' union all ' if not loop.last }}{% endfor %})
  select generated_number from (
    select 1{% for place in places %} + {{ 10 ** place }} * d{{ place }}.digit{% endfor %} as generated_number
    from {% for place in places %}digits as d{{ place }}{{ ' cross join ' if not loop.last }}{% endfor %}
  ) as numbers
  where generated_number <= {{ upper_bound }}
  order by generated_number
{% endmacro %}

{% macro default__get_intervals_between(start_date, end_date, datepart) %}
  {{ return(run_query('select ' ~ dbt.datediff(start_date, end_date, datepart))[0][0] if execute else 1) }}
{% endmacro %}

{% macro default__date_spine(datepart, start_date, end_date) -%}
  select date_{{ datepart }} from (
    select {{ dbt.dateadd(datepart, 'generated_number - 1', start_date) }} as date_{{ datepart }}
    from ({{ dbt.generate_series(dbt.get_intervals_between(start_date, end_date, datepart)) }}) as series
  ) as periods
  where date_{{ datepart }} <= {{ end_date }}
{% endmacro %}
