// Package redshift holds the facts of Redshift's SQL.
package redshift

import "runnel/analysis/sql/dialect"

// Dialect is Redshift's.
var Dialect = &dialect.Dialect{
	Name:      "redshift",
	Grammar:   grammar,
	Dbt:       dbt,
	Types:     typeSystem,
	Functions: functionTable,
	Names:     names,
	Structure: structure,
	Writing:   writing,
}
