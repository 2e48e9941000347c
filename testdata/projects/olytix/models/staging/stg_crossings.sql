select
    id as crossing_id,
    route_id,
    left_at,
    delay as delay_minutes,
    {{ from_cents('takings_cents') }} as takings
from {{ source('harbour', 'crossings') }}
