select
    id as book_id,
    title,
    author,
    genre
from {{ ref('raw_books') }}
