// Package snowflake holds the facts of Snowflake's SQL.
package snowflake

import "runnel/analysis/sql/dialect"

// Dialect is Snowflake's.
var Dialect = &dialect.Dialect{
	Name:      "snowflake",
	Grammar:   grammar,
	Dbt:       dbt,
	Types:     typeSystem,
	Functions: functionTable,
	Names:     names,
	Structure: structure,
	Writing:   writing,
}
