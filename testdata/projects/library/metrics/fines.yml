metrics:
  - {name: monthly_fines, type: simple, expression: loans.fines, time_grain: month}
  - {name: fine_per_loan, type: ratio, numerator: loans.fines, denominator: loans.loan_count}
  - {name: fines_to_date, type: cumulative, expression: loans.fines, time_grain: month}
  - name: fine_change
    description: How much more was charged than in the month before.
    expression: current.monthly_fines - prior.monthly_fines
