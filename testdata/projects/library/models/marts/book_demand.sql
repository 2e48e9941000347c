with lent as (
    select book_id, count(loan_id) as loan_count
    from {{ ref('loans') }}
    group by book_id
),

held as (
    select book_id, count(hold_id) as hold_count
    from {{ ref('stg_holds') }}
    group by book_id
)

select
    books.book_id,
    books.title,
    coalesce(lent.loan_count, 0) as loan_count,
    coalesce(held.hold_count, 0) as hold_count
from {{ ref('stg_books') }} as books
left join lent on lent.book_id = books.book_id
left join held on held.book_id = books.book_id
