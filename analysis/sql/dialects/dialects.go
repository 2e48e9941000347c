// Package dialects lists the dialects, and finds one by the name of its adapter.
package dialects

import (
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/databricks"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialect/tsql"
)

// All lists the dialects of real engines, which leaves out Any.
var All = []*dialect.Dialect{
	duckdb.Dialect,
	sqlite.Dialect,
	postgres.Dialect,
	redshift.Dialect,
	snowflake.Dialect,
	bigquery.Dialect,
	trino.Dialect,
	databricks.Dialect,
	clickhouse.Dialect,
	tsql.Dialect,
}

// ByName finds the dialect of a dbt adapter type. For a type it doesn't know it returns Any and false.
func ByName(adapterType string) (*dialect.Dialect, bool) {
	name := strings.ToLower(adapterType)
	for _, d := range All {
		if d.Name == name || slices.Contains(d.OtherNames, name) {
			return d, true
		}
	}
	return Any, name == Any.Name
}

// Names lists the names that users can choose a dialect by.
func Names() []string {
	var names []string
	for _, d := range All {
		names = append(names, d.Name)
	}
	return append(names, Any.Name)
}
