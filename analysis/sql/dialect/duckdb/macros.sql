{% macro duckdb__any_value(expression) %}arbitrary({{ expression }}){% endmacro %}
{% macro duckdb__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro duckdb__current_timestamp() %}now(){% endmacro %}
{% macro duckdb__current_timestamp_in_utc_backcompat() %}(now() at time zone 'utc')::timestamp{% endmacro %}
{% macro duckdb__date(year, month, day) %}make_date({{ year }}, {{ month }}, {{ day }}){% endmacro %}
{% macro duckdb__dateadd(datepart, interval, from_date_or_timestamp) -%}
  ({{ from_date_or_timestamp }} + cast({{ interval }} as bigint) * interval {{ '3 month' if datepart | lower == 'quarter' else '1 ' ~ datepart }})
{%- endmacro %}
{% macro duckdb__datediff(first_date, second_date, datepart) -%}
  {% if datepart == 'week' %}(date_diff('day', {{ _sunday(first_date) }}, {{ _sunday(second_date) }}) // 7 - {{ _back_to_same_weekday(first_date, second_date) }})
  {%- else %}date_diff('{{ datepart }}', ({{ first_date }})::timestamp, ({{ second_date }})::timestamp){% endif %}
{%- endmacro %}
{% macro duckdb__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {{ postgres__listagg(measure, delimiter_text, order_by_clause, limit_num) }}
{%- endmacro %}
{% macro duckdb__split_part(string_text, delimiter_text, part_number) -%}
  string_split({{ string_text }}, {{ delimiter_text }})[{{ part_number }}]
{%- endmacro %}

{% macro duckdb__generate_series(upper_bound) %}select n as generated_number from generate_series(1, {{ upper_bound }}) as series(n){% endmacro %}

Weeks start on Sunday.
{% macro _sunday(date) %}date_trunc('week', ({{ date }})::timestamp + interval '1 day'){% endmacro %}

A temporary table has no schema of the user's choosing.
{% macro duckdb___temporary(relation) %}{{ return(_unqualified(relation.replace_path(database='temp', schema='main'))) }}{% endmacro %}

{% macro duckdb___with_dependants() %} cascade{% endmacro %}

{% macro duckdb__type_float() %}{{ 'double' if runnel.flag('duckdb_float_as_double') else 'float' }}{% endmacro %}

{% macro duckdb__get_incremental_default_sql(arg_dict) %}{{ get_incremental_delete_insert_sql(arg_dict) }}{% endmacro %}

The runner makes the views, after the hook that calls this.
{% macro register_upstream_external_models() %}{% endmacro %}
