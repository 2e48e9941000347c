version: 2

sources:
  - name: desk
    description: What the front desk exports each night.
    schema: main
    tables:
      - name: holds
        description: A member's request for a book that is out.
        meta:
          import: {file: data/holds.csv}
        columns:
          - name: id
            data_tests: [unique]
          - name: member_id
          - name: book_id
          - name: placed_at
