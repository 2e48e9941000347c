// Package postgres holds the facts of PostgreSQL's SQL.
package postgres

import "runnel/analysis/sql/dialect"

// Dialect is PostgreSQL's.
var Dialect = &dialect.Dialect{
	Name:       "postgres",
	OtherNames: []string{"postgresql", "alloydb"},
	Grammar:    grammar,
	Dbt:        dbt,
	Types:      typeSystem,
	Functions:  functionTable,
	Names:      names,
	Structure:  structure,
	Writing:    writing,
}
