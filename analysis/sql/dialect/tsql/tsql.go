// Package tsql holds the facts of Transact-SQL, which SQL Server, Microsoft Fabric and Azure Synapse run.
package tsql

import "runnel/analysis/sql/dialect"

// Dialect is T-SQL.
var Dialect = &dialect.Dialect{
	Name:       "sqlserver",
	OtherNames: []string{"fabric", "synapse", "tsql"},
	Grammar:    grammar,
	Dbt:        dbt,
	Types:      typeSystem,
	Functions:  functionTable,
	Names:      names,
	Structure:  structure,
}
