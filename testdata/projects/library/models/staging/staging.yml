version: 2

models:
  - name: stg_members
    columns:
      - name: member_id
        data_tests: [unique, not_null]

  - name: stg_books
    columns:
      - name: genre
        data_tests:
          - accepted_values:
              arguments:
                values: [fiction, poetry, science]

  - name: stg_loans
    columns:
      - name: loan_id
        data_tests: [unique, not_null]
      - name: fine
        description: '{{ doc("fine") }}'
