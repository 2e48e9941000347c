name: library
version: "1.0.0"
profile: library

vars:
  loan_days: 21

models:
  library:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
      +tags: [reporting]
