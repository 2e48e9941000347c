package postgres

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
	Macros: macros,
	Adapters: []*dialect.Adapter{
		{Name: "postgres", UnsupportedMacros: unsupportedMacros, BuiltByRunnel: true, Materializations: []string{"materialized_view"}, DatabaseKey: "dbname"},
		{Name: "alloydb", Parents: []string{"postgres"}, DatabaseKey: "dbname"},
		// These dispatch to PostgreSQL's macros, but their SQL is their own.
		{Name: "greenplum", Parents: []string{"postgres"}, DatabaseKey: "dbname"},
		{Name: "materialize", Parents: []string{"postgres"}, DatabaseKey: "dbname"},
		{Name: "timescaledb", Parents: []string{"postgres"}, DatabaseKey: "dbname"},
	},
	ConfigKeys: []string{"unlogged", "indexes"},
	Packages:   []string{"postgres_utils"},
}
