MODEL (
  description "One row for each load weighed.",
  columns (
    picking_id (audits [not_null, unique]),
    tree_id (audits [relationships (to __seed("trees"), field tree_id)]),
    grade (audits [accepted_values (values ["table", "cider"])]),
  ),
);

SELECT id AS picking_id, tree_id, picked_at, kilos, grade
FROM __source("raw_pickings")
