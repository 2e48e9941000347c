-- A book can't come back before it goes out.
select loan_id
from {{ ref('loans') }}
where returned_at < lent_at
