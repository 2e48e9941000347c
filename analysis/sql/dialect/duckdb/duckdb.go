// Package duckdb holds the facts of DuckDB's SQL.
package duckdb

import "runnel/analysis/sql/dialect"

// Dialect is DuckDB's.
var Dialect = &dialect.Dialect{
	Name:       "duckdb",
	OtherNames: []string{"motherduck"},
	Grammar:    grammar,
	Dbt:        dbt,
	Types:      typeSystem,
	Functions:  functionTable,
	Names:      names,
	Structure:  structure,
	Writing:    writing,
}
