package databricks

import (
	_ "embed"

	"runnel/analysis/sql/dialect"
)

var (
	//go:embed macros.sql
	macros string
	//go:embed unsupported_macros.txt
	unsupportedMacros string
	//go:embed unsupported_spark_macros.txt
	unsupportedSparkMacros string
)

var dbt = dialect.Dbt{
	Macros:    macros,
	SeedTypes: dialect.SeedTypes{Text: "string", Integer: "bigint", Float: "double"},
	Adapters: []*dialect.Adapter{
		{
			Name: "databricks", MergesByDefault: true, Parents: []string{"spark"}, UnsupportedMacros: unsupportedMacros,
			DatabaseKey: "catalog", TypeLabels: typeLabels, NumericType: "Decimal",
		},
		{
			Name: "spark", UnsupportedMacros: unsupportedSparkMacros, NoDatabases: true, UnquotedRelations: true,
			TypeLabels: typeLabels, NumericType: "Decimal",
		},
		{Name: "glue", Parents: []string{"spark"}, MacrosOf: "databricks", TypeLabels: typeLabels, NumericType: "Decimal"},
		{Name: "fabricspark", MacrosOf: "spark", TypeLabels: typeLabels, NumericType: "Decimal"},
	},
	ConfigKeys: []string{
		"file_format", "location_root", "tblproperties", "liquid_clustered_by", "auto_liquid_cluster", "zorder",
		"databricks_tags", "databricks_compute",
	},
}

var typeLabels = map[string]string{"STRING": "string", "LONG": "bigint"}
