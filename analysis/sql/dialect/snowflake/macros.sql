{% macro snowflake__array_construct(inputs, data_type) %}array_construct({{ (inputs or []) | join(', ') }}){% endmacro %}
{% macro snowflake__bool_or(expression) %}boolor_agg({{ expression }}){% endmacro %}
{% macro snowflake__current_timestamp() %}convert_timezone('UTC', current_timestamp()){% endmacro %}
{% macro snowflake__current_timestamp_in_utc_backcompat() %}convert_timezone('UTC', current_timestamp::timestamp)::timestamp{% endmacro %}
{% macro snowflake__escape_single_quotes(expression) %}{{ expression | replace("'", "\\'") }}{% endmacro %}

No cast gives a shape on the globe or the plane. TRY_CAST takes only text, and gives no VARIANT.
{% macro snowflake__cast(field, type) -%}
  {{ 'to_%s(%s)' % (type | lower, field) if type | lower in ('geography', 'geometry') else default__cast(field, type) }}
{%- endmacro %}
{% macro snowflake__safe_cast(field, type) -%}
  {% if type | lower in ('geography', 'geometry') %}try_{{ snowflake__cast(field, type) }}
  {%- elif type | lower == 'variant' %}{{ default__cast(field, type) }}
  {%- else %}try_cast({{ default__string_literal(field) if field is number else field }} as {{ type }}){% endif %}
{%- endmacro %}
