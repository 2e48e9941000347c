package tsql

import (
	_ "embed"

	"runnel/analysis/sql/dialect"
)

var (
	//go:embed macros.sql
	macros string
	//go:embed unsupported_macros.txt
	unsupportedMacros string
)

var dbt = dialect.Dbt{
	Macros:    macros,
	SeedTypes: dialect.SeedTypes{Text: "varchar(8000)", Integer: "int", Float: "float", Boolean: "bit", Timestamp: "datetime2(6)"},
	Adapters: []*dialect.Adapter{
		{Name: "sqlserver", Parents: []string{"fabric"}, TypeLabels: typeLabels},
		{Name: "synapse", Parents: []string{"fabric"}, TypeLabels: typeLabels},
		{Name: "fabric", UnsupportedMacros: unsupportedMacros, TypeLabels: typeLabels},
	},
	ConfigKeys: []string{"as_columnstore", "auto_provision_aad_principals"},
	Packages:   []string{"tsql_utils"},
}

var typeLabels = map[string]string{
	"STRING": "VARCHAR(MAX)", "VARCHAR": "VARCHAR(MAX)", "TIMESTAMP": "DATETIME2(6)", "INTEGER": "INT", "BOOLEAN": "BIT",
}
