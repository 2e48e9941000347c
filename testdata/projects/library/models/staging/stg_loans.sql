select
    id as loan_id,
    member_id,
    book_id,
    branch_id,
    lent_at,
    returned_at,
    {{ cents_to_units('fine_cents') }} as fine
from {{ ref('raw_loans') }}
