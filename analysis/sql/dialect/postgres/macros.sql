{% macro postgres__any_value(expression) %}min({{ expression }}){% endmacro %}
{% macro postgres__current_timestamp() %}now(){% endmacro %}
{% macro postgres__current_timestamp_in_utc_backcompat() %}(current_timestamp at time zone 'utc')::timestamp{% endmacro %}
{% macro postgres__dateadd(datepart, interval, from_date_or_timestamp) -%}
  ({{ from_date_or_timestamp }} + ({{ interval }}) * interval '{{ '3 month' if datepart | lower == 'quarter' else '1 ' ~ datepart }}')
{%- endmacro %}
{% macro postgres__datediff(first_date, second_date, datepart) %}{{ _boundaries_between(first_date, second_date, datepart | lower) }}{% endmacro %}
{% macro postgres__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {% if limit_num %}array_to_string((array_agg({{ measure }} {{ order_by_clause or '' }}))[1:{{ limit_num }}], {{ delimiter_text }})
  {%- else %}string_agg({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }}){% endif %}
{%- endmacro %}

{% macro _boundaries_between(first, second, part) -%}
  {%- set months = {'year': 12, 'quarter': 3, 'month': 1}[part] -%}
  {%- set seconds = {'hour': 3600, 'minute': 60, 'second': 1, 'millisecond': 0.001, 'microsecond': 0.000001}[part] -%}
  {%- set from, to = "date_trunc('%s', (%s)::timestamp)" % (part, first), "date_trunc('%s', (%s)::timestamp)" % (part, second) -%}
  {%- if part == 'day' -%} (({{ second }})::date - ({{ first }})::date)
  {%- elif part == 'week' -%} (({{ _sunday(second) }}::date - {{ _sunday(first) }}::date) / 7 - {{ _back_to_same_weekday(first, second) }})
  {%- elif months -%} ((date_part('year', age({{ to }}, {{ from }})) * 12 + date_part('month', age({{ to }}, {{ from }}))) / {{ months }})
  {%- elif seconds -%} round(date_part('epoch', {{ to }} - {{ from }}) / {{ seconds }})
  {%- else %}{{ exceptions.raise_compiler_error('datediff does not know the date part ' ~ part) }}
  {%- endif -%}
{%- endmacro %}

dbt's Postgres and DuckDB adapters count one more week backwards between equal weekdays. Models' rows must equal dbt's.
{% macro _back_to_same_weekday(first, second) -%}
  (({{ first }})::timestamp > ({{ second }})::timestamp and (({{ first }})::date - ({{ second }})::date) % 7 = 0)::int
{%- endmacro %}

A temporary table has no schema of the user's choosing.
{% macro postgres___temporary(relation) %}{{ return(_unqualified(relation.replace_path(schema='pg_temp'))) }}{% endmacro %}

{% macro postgres___longest_name() %}{{ return(63) }}{% endmacro %}

{% macro postgres___schema_of(relation) %}{{ return(relation.without_identifier().include(database=false)) }}{% endmacro %}

{% macro postgres___with_dependants() %} cascade{% endmacro %}

{% macro postgres__get_incremental_default_sql(arg_dict) %}{{ get_incremental_delete_insert_sql(arg_dict) }}{% endmacro %}

{# A schema's name can't have its database before it. #}
{% macro postgres__create_schema(relation) %}{{ default__create_schema(relation.include(database=false)) }}{% endmacro %}
{% macro postgres__drop_schema(relation) %}{{ default__drop_schema(relation.include(database=false)) }}{% endmacro %}
