sources:
  - name: raw_pickings
    description: What the scales at the gate recorded.
    contract: enforced
    expression: |
      SELECT * FROM (VALUES
        (1, 1, TIMESTAMP '2026-09-01 08:10:00', 60, 'table'),
        (2, 2, TIMESTAMP '2026-09-01 15:40:00', 40, 'cider'),
        (3, 1, TIMESTAMP '2026-09-02 09:00:00', 100, 'table'),
        (4, 2, TIMESTAMP '2026-09-03 11:30:00', 10, 'table')
      ) AS scales(id, tree_id, picked_at, kilos, grade)
    columns:
      - {name: id, type: INTEGER, audits: [not_null]}
      - {name: tree_id, type: INTEGER}
      - {name: picked_at, type: TIMESTAMP}
      - {name: kilos, type: INTEGER}
      - {name: grade, type: VARCHAR}
