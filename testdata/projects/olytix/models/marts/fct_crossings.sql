{{ config(materialized='table') }}

select
    crossings.crossing_id,
    routes.name as route_name,
    crossings.left_at,
    crossings.takings,
    crossings.delay_minutes > {{ var('late_minutes') }} as is_late
from {{ ref('stg_crossings') }} as crossings
join {{ ref('routes') }} as routes on routes.id = crossings.route_id
