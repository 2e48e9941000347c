package trino

import (
	_ "embed"

	"runnel/analysis/sql/dialect"
)

var (
	//go:embed macros.sql
	macros string
	//go:embed unsupported_macros.txt
	unsupportedMacros string
	//go:embed unsupported_athena_macros.txt
	unsupportedAthenaMacros string
)

var dbt = dialect.Dbt{
	Macros:    macros,
	SeedTypes: dialect.SeedTypes{Text: "varchar", Float: "double"},
	Adapters: []*dialect.Adapter{
		{
			Name: "trino", UnsupportedMacros: unsupportedMacros, BuiltByRunnel: true, AppendsByDefault: true,
			Materializations: []string{"materialized_view"}, DatabaseKey: "catalog", TypeLabels: typeLabels,
		},
		{Name: "athena", MacrosOf: "trino", UnsupportedMacros: unsupportedAthenaMacros, TypeLabels: typeLabels},
	},
	ConfigKeys: []string{"on_table_exists", "view_security", "s3_data_dir", "s3_data_naming", "lf_tags_config"},
	Packages:   []string{"trino_utils", "athena_utils"},
}

var typeLabels = map[string]string{"STRING": "VARCHAR", "FLOAT": "DOUBLE"}
