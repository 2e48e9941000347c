version: 2
models:
  - name: fct_crossings
    description: One row for each crossing.
    columns:
      - name: crossing_id
        tests: [unique, not_null]
      - name: takings
        description: What the tickets sold for.
