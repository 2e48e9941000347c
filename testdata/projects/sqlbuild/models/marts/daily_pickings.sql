MODEL (
  description "The kilos picked each day.",
  materialized incremental,
  incremental_strategy delete_insert,
  cursor picked_on,
  cursor_type timestamp,
  cursor_grain day,
  cursor_inputs (stg_pickings picked_at),
);

SELECT date_trunc('day', picked_at) AS picked_on, SUM(kilos) AS kilos
FROM __ref("stg_pickings")
GROUP BY 1
