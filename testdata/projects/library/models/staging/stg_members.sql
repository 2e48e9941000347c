select
    id as member_id,
    first_name || ' ' || last_name as full_name,
    joined_on
from {{ ref('raw_members') }}
