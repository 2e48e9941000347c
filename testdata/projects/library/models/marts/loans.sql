select
    lengths.loan_id,
    lengths.member_id,
    lengths.book_id,
    lengths.branch_id,
    branches.branch_name,
    lengths.lent_at,
    lengths.returned_at,
    lengths.days_out,
    case
        when lengths.returned_at is null then 'out'
        when lengths.days_out > {{ var('loan_days') }} then 'late'
        else 'returned'
    end as status,
    lengths.fine
from {{ ref('int_loan_lengths') }} as lengths
join {{ ref('stg_branches') }} as branches on branches.branch_id = lengths.branch_id
