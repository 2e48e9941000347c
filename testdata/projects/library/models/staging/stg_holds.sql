select
    id as hold_id,
    member_id,
    book_id,
    placed_at
from {{ source('desk', 'holds') }}
