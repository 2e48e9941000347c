The four generic tests. Each selects the rows that fail. Column names are dbt's, since stored failures show them.

{% macro default__get_where_subquery(relation) %}
  {% set condition = config.get('where') %}
  {{ return('(select * from ' ~ relation ~ ' where ' ~ condition ~ ') dbt_subquery' if condition else relation) }}
{% endmacro %}

{% macro default__test_not_null(model, column_name) -%}
select {{ '*' if should_store_failures() else column_name }}
from {{ model }}
where {{ column_name }} is null
{%- endmacro %}

{% macro _value_counts(model, column_name, label, condition) -%}
select {{ column_name }} as {{ label }}, count(*) as n_records
from {{ model }}
where {{ condition }}
group by {{ column_name }}
{%- endmacro %}

{% macro default__test_unique(model, column_name) -%}
{{ _value_counts(model, column_name, 'unique_field', column_name ~ ' is not null') }}
having count(*) > 1
{%- endmacro %}

{% macro default__test_accepted_values(model, column_name, values, quote=true) -%}
{%- set mark = "'" if quote else '' -%}
{{ _value_counts(model, column_name, 'value_field', '(' ~ column_name ~ ') not in (' ~ mark ~ values | join(mark ~ ', ' ~ mark) ~ mark ~ ')') }}
{%- endmacro %}

{% macro default__test_relationships(model, column_name, to, field) -%}
select child.from_field
from (select {{ column_name }} as from_field from {{ model }}) as child
left join (select {{ field }} as to_field from {{ to }}) as parent on parent.to_field = child.from_field
where child.from_field is not null and parent.to_field is null
{%- endmacro %}
