// Package sqlite holds the facts of SQLite's SQL.
package sqlite

import "runnel/analysis/sql/dialect"

// Dialect is SQLite's.
var Dialect = &dialect.Dialect{
	Name:      "sqlite",
	Grammar:   grammar,
	Dbt:       dbt,
	Types:     typeSystem,
	Functions: functionTable,
	Names:     names,
	Structure: structure,
	Writing:   writing,
}
