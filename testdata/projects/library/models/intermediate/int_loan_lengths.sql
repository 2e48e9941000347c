select
    *,
    {{ days_between('lent_at', 'returned_at') }} as days_out
from {{ ref('stg_loans') }}
