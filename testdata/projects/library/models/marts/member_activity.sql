with borrowing as (
    select
        member_id,
        count(loan_id) as loan_count,
        max(lent_at) as last_lent_at,
        sum(fine) as total_fines
    from {{ ref('loans') }}
    group by member_id
)

select
    members.member_id,
    members.full_name,
    coalesce(borrowing.loan_count, 0) as loan_count,
    borrowing.last_lent_at,
    coalesce(borrowing.total_fines, 0) as total_fines
from {{ ref('stg_members') }} as members
left join borrowing on borrowing.member_id = members.member_id
