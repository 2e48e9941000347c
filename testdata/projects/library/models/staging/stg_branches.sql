select
    id as branch_id,
    name as branch_name,
    city
from {{ ref('raw_branches') }}
