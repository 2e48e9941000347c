{% macro redshift__any_value(expression) %}any_value({{ expression }}){% endmacro %}
{% macro redshift__array_append(array, new_element) %}array_concat({{ array }}, array({{ new_element }})){% endmacro %}
{% macro redshift__array_concat(array_1, array_2) %}array_concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro redshift__array_construct(inputs, data_type) %}array({{ (inputs or []) | join(', ') }}){% endmacro %}
{% macro redshift__cast_bool_to_text(field) %}case when {{ field }} then 'true' when not ({{ field }}) then 'false' end::text{% endmacro %}
{% macro redshift__current_timestamp() %}getdate(){% endmacro %}
{% macro redshift__current_timestamp_backcompat() %}getdate(){% endmacro %}
{% macro redshift__current_timestamp_in_utc_backcompat() %}getdate(){% endmacro %}
{% macro redshift__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {{ default__dateadd(datepart, interval, from_date_or_timestamp) }}
{%- endmacro %}
{% macro redshift__datediff(first_date, second_date, datepart) %}{{ default__datediff(first_date, second_date, datepart) }}{% endmacro %}
{% macro redshift__length(expression) %}len({{ expression }}){% endmacro %}
{% macro redshift__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {% set whole = default__listagg(measure, delimiter_text, order_by_clause) -%}
  {% if limit_num %}coalesce(left({{ whole }}, nullif(regexp_instr({{ whole }}, {{ delimiter_text }}, 1, {{ limit_num }}), 0) - 1), {{ whole }})
  {%- else %}{{ whole }}{% endif %}
{%- endmacro %}
