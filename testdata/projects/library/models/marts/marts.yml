version: 2

models:
  - name: loans
    description: One row for each time a book was lent.
    columns:
      - name: loan_id
        data_tests: [unique]
      - name: member_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_members')
                field: member_id
      - name: status
        description: Whether the book is out, came back in time, or came back late.
      - name: fine
        description: '{{ doc("fine") }}'

  - name: member_activity
    description: One row for each member, with what they have borrowed.
    columns:
      - name: member_id
        data_tests: [unique]
      - name: total_fines
        description: All the fines that the member has been charged.

  - name: book_demand
    description: One row for each book, with how often it was lent and asked for.
