version: 2
sources:
  - name: harbour
    description: The harbour office's log.
    schema: landing
    tables:
      - name: crossings
        loaded_at_field: left_at
        meta: {import: {file: data/crossings.csv}}
        columns:
          - {name: id, data_type: INTEGER}
          - {name: route_id, data_type: INTEGER}
          - {name: left_at, data_type: TIMESTAMP}
          - {name: delay, data_type: INTEGER, description: Minutes behind the timetable.}
          - {name: takings_cents, data_type: INTEGER}
