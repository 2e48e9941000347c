// Package clickhouse holds the facts of ClickHouse's SQL.
package clickhouse

import "runnel/analysis/sql/dialect"

// Dialect is ClickHouse's.
var Dialect = &dialect.Dialect{
	Name:      "clickhouse",
	Grammar:   grammar,
	Dbt:       dbt,
	Types:     typeSystem,
	Functions: functionTable,
	Names:     names,
	Structure: structure,
	Writing:   writing,
}
