package redshift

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
	SeedTypes: dialect.SeedTypes{Text: "varchar"},
	Adapters: []*dialect.Adapter{
		{Name: "redshift", Parents: []string{"postgres"}, UnsupportedMacros: unsupportedMacros, DatabaseKey: "dbname"},
	},
	ConfigKeys: []string{"dist", "sort", "sort_type", "bind"},
	Packages:   []string{"redshift"},
}
