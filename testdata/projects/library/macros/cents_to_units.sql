{% macro cents_to_units(cents) -%}
    {{ cents }} / 100.0
{%- endmacro %}
