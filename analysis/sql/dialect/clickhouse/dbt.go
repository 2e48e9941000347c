package clickhouse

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
	SeedTypes: dialect.SeedTypes{
		Text: "String", Integer: "Int32", BigInteger: "Int64", HugeInteger: "Int128", Float: "Float32", Boolean: "Bool",
		Date: "Date", Timestamp: "DateTime",
	},
	Adapters: []*dialect.Adapter{{
		Name: "clickhouse", UnsupportedMacros: unsupportedMacros, NoDatabases: true, NumericType: "Decimal",
		TypeLabels: map[string]string{"STRING": "String", "TIMESTAMP": "DateTime", "FLOAT": "Float32", "INTEGER": "Int32"},
	}},
	ConfigKeys: []string{"engine", "query_settings", "sharding_key", "inserts_only"},
}
