T-SQL has no boolean values and no arrays: a condition becomes 0 or 1, and an array is JSON text.

{% macro fabric__any_value(expression) %}min({{ expression }}){% endmacro %}
{% macro fabric__array_append(array, new_element) %}json_modify({{ array }}, 'append $', {{ new_element }}){% endmacro %}
{% macro fabric__array_concat(array_1, array_2) -%}
  case when {{ array_1 }} = '[]' then {{ array_2 }} when {{ array_2 }} = '[]' then {{ array_1 }}
  else stuff({{ array_1 }}, len({{ array_1 }}), 1, stuff({{ array_2 }}, 1, 1, ',')) end
{%- endmacro %}
{% macro fabric__array_construct(inputs, data_type) %}json_array({{ (inputs or []) | join(', ') }}){% endmacro %}
{% macro fabric__bool_or(expression) %}max(iif({{ expression }}, 1, 0)){% endmacro %}
{% macro fabric__cast_bool_to_text(field) %}case when {{ field }} = 1 then 'true' when {{ field }} = 0 then 'false' end{% endmacro %}
{% macro fabric__concat(fields) %}{{ 'concat(%s)' % (fields | join(', ')) if fields | length > 1 else fields[0] }}{% endmacro %}
{% macro fabric__current_timestamp() %}cast(sysdatetime() as datetime2(6)){% endmacro %}
{% macro fabric__current_timestamp_backcompat() %}cast(sysdatetime() as datetime2(6)){% endmacro %}
{% macro fabric__current_timestamp_in_utc_backcompat() %}cast(sysutcdatetime() as datetime2(6)){% endmacro %}
{% macro fabric__date(year, month, day) %}datefromparts({{ year }}, {{ month }}, {{ day }}){% endmacro %}
{% macro fabric__date_trunc(datepart, date) -%}
  cast(dateadd({{ datepart }}, {{ default__datediff(0, date, datepart) }}, 0) as date)
{%- endmacro %}
{% macro fabric__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {{ default__dateadd(datepart, interval, default__cast(from_date_or_timestamp, 'datetime2(6)')) }}
{%- endmacro %}
{% macro fabric__hash(field) -%}
  lower(convert(varchar(50), hashbytes('md5', coalesce(cast({{ field }} as {{ dbt.type_string() }}), '')), 2))
{%- endmacro %}
{% macro fabric__length(expression) %}len({{ expression }}){% endmacro %}
{% macro fabric__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  string_agg({{ measure }}, {{ delimiter_text }}){{ ' within group (' ~ order_by_clause ~ ')' if order_by_clause }}
{%- endmacro %}
{% macro fabric__position(substring_text, string_text) %}charindex({{ substring_text }}, {{ string_text }}){% endmacro %}
{% macro fabric__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro fabric__type_boolean() %}bit{% endmacro %}

STRING_SPLIT cuts at one character, so a control character takes the delimiter's place.
{% macro fabric__split_part(string_text, delimiter_text, part_number) -%}
  (select value from string_split(replace({{ string_text }}, {{ delimiter_text }}, char(31)), char(31), 1)
  order by ordinal{{ ' desc' if part_number | int < 0 }} offset {{ part_number | int | abs - 1 }} rows fetch next 1 rows only)
{%- endmacro %}

A subquery may have neither a WITH nor an ORDER BY.
{% macro fabric__generate_series(upper_bound) -%}
  select value as generated_number from generate_series(1, {{ upper_bound }})
{%- endmacro %}
