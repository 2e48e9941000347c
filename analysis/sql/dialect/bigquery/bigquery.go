// Package bigquery holds the facts of BigQuery's SQL.
package bigquery

import "runnel/analysis/sql/dialect"

// Dialect is BigQuery's.
var Dialect = &dialect.Dialect{
	Name:      "bigquery",
	Grammar:   grammar,
	Dbt:       dbt,
	Types:     typeSystem,
	Functions: functionTable,
	Names:     names,
	Structure: structure,
	Writing:   writing,
}
