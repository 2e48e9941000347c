select crossing_id from {{ ref('fct_crossings') }} where takings < 0
