metrics:
  - {name: monthly_takings, type: simple, expression: crossings.total_takings, time_grain: month}
  - {name: takings_per_crossing, type: derived, expression: crossings.total_takings / crossings.crossing_count}
