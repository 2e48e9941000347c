// Package databricks holds the facts of Databricks's SQL.
package databricks

import "runnel/analysis/sql/dialect"

// Dialect is Databricks's.
var Dialect = &dialect.Dialect{
	Name:       "databricks",
	OtherNames: []string{"spark", "glue", "fabricspark"},
	Grammar:    grammar,
	Dbt:        dbt,
	Types:      typeSystem,
	Functions:  functionTable,
	Names:      names,
	Structure:  structure,
	Writing:    writing,
}
