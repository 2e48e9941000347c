package main

import (
	"runnel/runner/engine/all"
	"runnel/runner/engine/bigquery"
	"runnel/runner/engine/redshift"
	"runnel/runner/engine/snowflake"
)

func init() {
	all.AddWarehouse("bigquery", bigquery.Open)
	all.AddWarehouse("redshift", redshift.Open)
	all.AddWarehouse("snowflake", snowflake.Open)
}
