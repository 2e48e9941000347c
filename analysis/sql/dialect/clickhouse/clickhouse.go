// Package clickhouse holds the facts of ClickHouse's SQL.
package clickhouse

import "runnel/analysis/sql/dialect"

// Dialect is ClickHouse's.
var Dialect = &dialect.Dialect{
	Name:      "clickhouse",
	Grammar:   grammar,
	Types:     typeSystem,
	Names:     names,
	Structure: structure,
}
