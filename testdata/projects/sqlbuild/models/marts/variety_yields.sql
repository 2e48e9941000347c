MODEL (
  description "The crates of table fruit that each variety gave.",
  columns (
    crates (description "Whole and part crates.", audits [at_least (least 0)]),
  ),
);

SELECT t.variety, SUM(p.kilos) / @@crate_kilos AS crates
FROM __ref("stg_pickings") AS p
JOIN __seed("trees") AS t ON t.tree_id = p.tree_id
WHERE p.grade = @enum("grade").TABLE AND p.kilos >= @const("smallest_load")
GROUP BY t.variety
