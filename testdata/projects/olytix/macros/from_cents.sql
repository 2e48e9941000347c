{% macro from_cents(amount) -%}
  {{ amount }} / 100.0
{%- endmacro %}
