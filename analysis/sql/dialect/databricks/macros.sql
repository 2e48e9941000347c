{% macro spark__generate_database_name(custom_database_name, node) %}{% endmacro %}
{% macro databricks__generate_database_name(custom_database_name, node) -%}
  {{ return(default__generate_database_name(custom_database_name, node)) }}
{%- endmacro %}
{% macro spark__any_value(expression) %}first({{ expression }}){% endmacro %}
{% macro spark__array_append(array, new_element) %}concat({{ array }}, array({{ new_element }})){% endmacro %}
{% macro spark__array_concat(array_1, array_2) %}concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro spark__array_construct(inputs, data_type) %}array({{ (inputs or []) | join(', ') }}){% endmacro %}
{% macro spark__concat(fields) %}concat({{ fields | join(', ') }}){% endmacro %}
{% macro spark__current_timestamp() %}current_timestamp(){% endmacro %}
{% macro spark__date(year, month, day) %}make_date({{ year }}, {{ month }}, {{ day }}){% endmacro %}
{% macro spark__dateadd(datepart, interval, from_date_or_timestamp) -%}
  timestampadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}
{% macro spark__datediff(first_date, second_date, datepart) -%}
  timestampdiff({{ datepart }}, date_trunc('{{ datepart }}', {{ first_date }}), date_trunc('{{ datepart }}', {{ second_date }}))
{%- endmacro %}
{% macro spark__escape_single_quotes(expression) %}{{ expression | replace("'", "\\'") }}{% endmacro %}
{% macro spark__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {% set items = 'collect_list(' ~ measure ~ ')' %}array_join({{ 'slice(' ~ items ~ ', 1, ' ~ limit_num ~ ')' if limit_num else items }}, {{ delimiter_text }})
{%- endmacro %}
