{% macro sqlite__any_value(expression) %}min({{ expression }}){% endmacro %}
{% macro sqlite__bool_or(expression) %}max({{ expression }}){% endmacro %}
{% macro sqlite__cast_bool_to_text(field) %}case when {{ field }} then 'true' when not ({{ field }}) then 'false' end{% endmacro %}
{% macro sqlite__current_timestamp_backcompat() %}current_timestamp{% endmacro %}
{% macro sqlite__date(year, month, day) %}'{{ modules.datetime.date(year, month, day) }}'{% endmacro %}
{% macro sqlite__date_trunc(datepart, date) %}{{ _sqlite_truncated(date, datepart | lower) }}{% endmacro %}
{% macro sqlite__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {% set count, unit = {'week': (7, 'day'), 'quarter': (3, 'month')}.get(datepart | lower, (1, datepart)) %}datetime({{ from_date_or_timestamp }}, (({{ interval }}) * {{ count }}) || ' {{ unit }}', 'floor')
{%- endmacro %}
{% macro sqlite__datediff(first_date, second_date, datepart) -%}
  ({{ _sqlite_ordinal(second_date, datepart | lower) }} - {{ _sqlite_ordinal(first_date, datepart | lower) }})
{%- endmacro %}
{% macro sqlite__last_day(date, datepart) %}date({{ dbt.dateadd(datepart, 1, dbt.date_trunc(datepart, date)) }}, '-1 day'){% endmacro %}
{% macro sqlite__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {% if limit_num %}{{ runnel.unknown('SQLite has no listagg with a limit') }}
  {%- else %}group_concat({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }}){% endif %}
{%- endmacro %}
{% macro sqlite__position(substring_text, string_text) %}instr({{ string_text }}, {{ substring_text }}){% endmacro %}
{% macro sqlite__right(string_text, length_expression) -%}
  substr({{ string_text }}, -({{ length_expression }}), {{ length_expression }})
{%- endmacro %}
{% macro sqlite__split_part(string_text, delimiter_text, part_number) -%}
  json_extract('[' || replace(json_quote({{ string_text }}), {{ delimiter_text }}, '","') || ']', '$[{{ '#' ~ part_number if part_number | int < 0 else part_number | int - 1 }}]')
{%- endmacro %}

{% macro _sqlite_truncated(date, part) -%}
  {%- if part == 'week' -%} datetime({{ date }}, 'start of day', '-6 day', 'weekday 1')
  {%- elif part == 'quarter' -%} datetime({{ date }}, 'start of month', -((strftime('%m', {{ date }}) - 1) % 3) || ' month')
  {%- elif part in ('year', 'month', 'day') -%} datetime({{ date }}, 'start of {{ part }}')
  {%- else -%} strftime('%Y-%m-%d %H:{{ {'hour': '00:00', 'minute': '%M:00'}.get(part, '%M:%S') }}', {{ date }})
  {%- endif -%}
{%- endmacro %}

How many periods have begun by a date, counted from a time long ago. Weeks start on Sunday.
{% macro _sqlite_ordinal(date, part) -%}
  {%- set months = {'year': 12, 'quarter': 3, 'month': 1}[part] -%}
  {%- if months -%} ((strftime('%Y', {{ date }}) * 12 + strftime('%m', {{ date }}) - 1) / {{ months }})
  {%- else -%} ((unixepoch({{ date }}) + 62135683200) / {{ {'week': 604800, 'day': 86400, 'hour': 3600, 'minute': 60}.get(part, 1) }})
  {%- endif -%}
{%- endmacro %}

A temporary table has no schema of the user's choosing.
{% macro sqlite___temporary(relation) %}{{ return(_unqualified(relation.replace_path(schema='temp'))) }}{% endmacro %}
