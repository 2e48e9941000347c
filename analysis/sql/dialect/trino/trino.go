// Package trino holds the facts of Trino's SQL.
package trino

import "runnel/analysis/sql/dialect"

// Dialect is Trino's.
var Dialect = &dialect.Dialect{
	Name:       "trino",
	OtherNames: []string{"athena", "presto", "starburst"},
	Grammar:    grammar,
	Dbt:        dbt,
	Types:      typeSystem,
	Functions:  functionTable,
	Names:      names,
	Structure:  structure,
	Writing:    writing,
}
