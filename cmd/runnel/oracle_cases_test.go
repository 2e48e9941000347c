package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

var grantees = []string{"oracle_readers", "oracle_auditors"}

type object = map[string]any

// randomCase is one asset whose rows, columns and grants change from step to step.
type randomCase struct {
	*rand.Rand
	name       string
	onPostgres bool
	// kind is view, table, seed, incremental, microbatch or snapshot.
	kind   string
	config object
	// columns are those of the query now, as names and types.
	columns [][2]string
	// rows are the query's, by id. A row that has left stays out, unless mayReturn.
	rows      map[int]map[string]string
	left      []int
	mayReturn bool

	reshapes, hasContract, hasNullKeys bool
	// hasClockIDs says that a snapshot's ids are made from the time of the run.
	hasClockIDs bool
	// isWidened says that a text column has grown, which dbt does on PostgreSQL by making another at the end.
	isWidened bool
	// history is what each step wrote, to show with a difference.
	history []string
}

func pick[T any](c *randomCase, choices ...T) T { return choices[c.IntN(len(choices))] }

func (c *randomCase) oneIn(n int) bool { return c.IntN(n) == 0 }

func newRandomCase(random *rand.Rand, name string, onPostgres bool) *randomCase {
	c := &randomCase{Rand: random, name: name, onPostgres: onPostgres, config: object{}, rows: map[int]map[string]string{}, mayReturn: true}
	c.kind = pick(c, "view", "table", "seed", "incremental", "incremental", "incremental", "incremental", "microbatch", "snapshot", "snapshot")
	c.columns = [][2]string{{"id", "integer"}, {"part", "integer"}, {"label", "varchar(8)"}, {"seen", pick(c, "timestamp", "timestamptz")}}
	c.reshapes = c.oneIn(2)
	switch c.kind {
	case "view", "table":
		c.config["materialized"], c.hasContract = c.kind, c.kind == "table" && c.oneIn(2)
	case "incremental":
		c.chooseIncremental()
	case "microbatch":
		c.chooseMicrobatch()
	case "snapshot":
		c.chooseSnapshot()
	}
	if c.kind != "view" && c.kind != "microbatch" && c.oneIn(3) {
		c.config["pre_hook"] = []string{
			"create table if not exists {{ this.schema }}." + name + "_log (said text)",
			"insert into {{ this.schema }}." + name + "_log values ('before, {{ is_incremental() }}')",
		}
		c.config["post_hook"] = "insert into {{ this.schema }}." + name + "_log select 'after, ' || count(*) from {{ this }}"
	}
	if onPostgres && c.kind != "view" && c.oneIn(3) {
		c.config["indexes"] = []object{pick(c, object{"columns": []string{"id", "part"}}, object{"columns": []string{"part"}, "type": "hash"})}
	}
	return c
}

func (c *randomCase) chooseIncremental() {
	c.config["materialized"] = "incremental"
	strategy := pick(c, "", "append", "delete+insert", "merge", "merge")
	if strategy != "" {
		c.config["incremental_strategy"] = strategy
	}
	if key := pick[any](c, nil, "id", "id", []string{"id", "part"}); key != nil {
		c.config["unique_key"], c.hasNullKeys = key, c.oneIn(3)
		if strategy == "merge" && c.oneIn(2) {
			c.config[pick(c, "merge_update_columns", "merge_exclude_columns")] = []string{"label"}
		}
		if strategy == "merge" && c.oneIn(4) {
			c.config["incremental_predicates"] = []string{"DBT_INTERNAL_DEST.id > 2"}
		}
	}
	c.config["on_schema_change"] = pick(c, "ignore", "fail", "append_new_columns", "sync_all_columns")
	if c.oneIn(4) {
		c.hasContract, c.config["on_schema_change"] = true, "append_new_columns"
	}
}

// chooseMicrobatch has batches of a year, so that it hardly matters which tool runs first.
func (c *randomCase) chooseMicrobatch() {
	c.reshapes = false
	maps.Copy(c.config, object{
		"materialized": "incremental", "incremental_strategy": "microbatch", "event_time": "seen", "batch_size": "year",
		"begin": fmt.Sprint(time.Now().UTC().Year()-2, "-03-01"), "lookback": c.IntN(2),
	})
	if c.onPostgres {
		c.config["unique_key"] = "id"
	}
}

func (c *randomCase) chooseSnapshot() {
	c.config["unique_key"] = pick[any](c, "id", []string{"id"}, "id + 100")
	c.config["hard_deletes"] = pick(c, "ignore", "invalidate", "new_record")
	c.hasClockIDs = c.config["hard_deletes"] == "new_record"
	if c.oneIn(2) {
		maps.Copy(c.config, object{"strategy": "timestamp", "updated_at": "seen"})
		c.mayReturn, c.columns[3][1] = c.config["hard_deletes"] == "ignore", "timestamp"
	} else {
		maps.Copy(c.config, object{"strategy": "check", "check_cols": pick[any](c, "all", []string{"label"}, []string{"label", "part"})})
		c.hasClockIDs = true
	}
	if c.oneIn(3) {
		c.config["dbt_valid_to_current"] = "cast('9999-12-31' as timestamp)"
	}
	if c.oneIn(4) {
		c.config["snapshot_meta_column_names"] = object{"dbt_valid_from": "began", "dbt_valid_to": "ended"}
	}
}

// writeStep changes the case, and adds its files.
func (c *randomCase) writeStep(step int, files map[string]string) {
	if step > 0 && c.reshapes {
		c.reshape(step)
	}
	c.changeRows(step)
	if c.onPostgres && c.oneIn(2) {
		c.config["grants"] = object{"select": grantees[c.IntN(3):], "insert": grantees[:c.IntN(2)]}
	}
	if c.kind == "incremental" || c.kind == "seed" {
		// dbt reloads a seed with other columns only in a full refresh.
		c.config["full_refresh"] = c.oneIn(8) || c.kind == "seed" && c.reshapes
	}
	if (c.kind == "view" || c.kind == "table") && !c.hasContract && c.config["pre_hook"] == nil && c.config["indexes"] == nil {
		c.config["materialized"] = pick(c, "view", "table")
	}
	entry := object{"name": c.name, "config": c.config}
	if c.hasContract {
		c.config["contract"], entry["columns"] = object{"enforced": true}, c.contract()
	}
	folder, file, content := "models", c.name+".sql", c.query()
	switch c.kind {
	case "seed":
		folder, file, content = "seeds", c.name+".csv", c.csv()
	case "snapshot":
		folder, content = "snapshots", "{% snapshot "+c.name+" %}"+content+"{% endsnapshot %}"
	case "microbatch":
		files["models/"+c.name+"_input.sql"] = "{{ config(materialized='table', event_time='seen') }}" + content
		c.history = append(c.history, content)
		content = "select *, '{{ model.batch.id if model.batch }} {{ model.batch.event_time_end if model.batch }}'::text as batch" +
			" from {{ ref('" + c.name + "_input') }}"
	}
	properties, _ := json.Marshal(object{folder: []object{entry}}) // JSON is YAML.
	files[folder+"/"+file], files[folder+"/"+c.name+".yml"] = content, string(properties)
	c.history = append(c.history, string(properties), content)
}

func (c *randomCase) reshape(step int) {
	switch last := len(c.columns) - 1; c.IntN(4) {
	case 0, 1:
		c.columns = append(c.columns, [2]string{fmt.Sprint("extra_", step), pick(c, "integer", "numeric(6,2)")})
	case 2:
		if c.columns[last][0] != "seen" || c.kind == "incremental" {
			c.columns = c.columns[:last]
		}
	case 3:
		widened := pick(c, 1, 2)
		c.isWidened = c.isWidened || widened == 2 && c.onPostgres
		c.columns[widened][1] = []string{1: "bigint", 2: "varchar(20)"}[widened]
	}
}

func (c *randomCase) changeRows(step int) {
	for id := 1; id <= 6; id++ {
		_, isThere := c.rows[id]
		switch {
		case id > 1 && isThere && c.oneIn(4):
			delete(c.rows, id)
			c.left = append(c.left, id)
		case id > 1 && c.oneIn(3), !c.mayReturn && slices.Contains(c.left, id):
		default:
			c.rows[id] = c.newRow(id, step)
		}
	}
}

func (c *randomCase) newRow(id, step int) map[string]string {
	// The times lie about the night when New York's clocks go back, or for batches about the turn of a year.
	seen := time.Date(2025, 11, 2, 3+2*step, 30*c.IntN(4), 0, 0, time.UTC)
	if c.kind == "microbatch" {
		seen = time.Date(time.Now().UTC().Year()-id%3, 1, 1, 4*id-14, step, 0, 0, time.UTC)
	}
	row := map[string]string{"id": fmt.Sprint(id), "part": pick(c, "1", "2"), "label": pick(c, "fig", "pear", ""), "seen": seen.Format(time.DateTime)}
	if c.hasNullKeys && !c.hasContract && c.oneIn(4) {
		row[pick(c, "id", "part")] = ""
	}
	for extra := 1; extra < oracleSteps; extra++ {
		row[fmt.Sprint("extra_", extra)] = fmt.Sprint(c.IntN(9))
	}
	return row
}

// lines writes each row, in the order of ids, from its cells. A null is "".
func (c *randomCase) lines(separator string, cell func(value, name, typeName string) string) (lines []string) {
	for _, id := range slices.Sorted(maps.Keys(c.rows)) {
		var cells []string
		for _, column := range c.columns {
			cells = append(cells, cell(c.rows[id][column[0]], column[0], column[1]))
		}
		lines = append(lines, strings.Join(cells, separator))
	}
	return lines
}

func (c *randomCase) query() string {
	return "select " + strings.Join(c.lines(", ", func(value, name, typeName string) string {
		if value != "" && typeName == "timestamptz" {
			value += "+00"
		}
		return fmt.Sprintf("cast(%s as %s) as %s", strings.Replace("'"+value+"'", "''", "null", 1), typeName, name)
	}), "\nunion all select ")
}

func (c *randomCase) csv() string {
	header := c.lines(",", func(_, name, _ string) string { return name })[0]
	c.rows[1]["label"] = "fig" // A column of nulls has no type to compare.
	return header + "\n" + strings.Join(c.lines(",", func(value, _, _ string) string { return value }), "\n") + "\n"
}

func (c *randomCase) contract() (columns []object) {
	constraints := map[string][]object{"id": {{"type": "not_null"}}, "part": {{"type": "check", "expression": "part > 0"}}}
	if c.kind == "table" || c.config["unique_key"] == "id" && c.onPostgres {
		constraints["id"] = []object{{"type": "primary_key"}}
	}
	for _, column := range c.columns {
		columns = append(columns, object{"name": column[0], "data_type": column[1], "constraints": append([]object{}, constraints[column[0]]...)})
	}
	return columns
}
