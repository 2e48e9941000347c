package snowflake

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
	SeedTypes: dialect.SeedTypes{Timestamp: "timestamp_ntz"},
	Adapters: []*dialect.Adapter{
		{Name: "snowflake", MergesByDefault: true, UnsupportedMacros: unsupportedMacros, UnquotedRelations: true, UnquotedSeedColumns: true},
	},
	ConfigKeys: []string{
		"snowflake_warehouse", "transient", "copy_grants", "secure", "automatic_clustering", "target_lag", "query_tag",
		"tmp_relation_type",
	},
	Packages: []string{
		"snowflake_utils", "snowflake_spend", "dbt_snow_mask", "dbt_snowflake_monitoring", "dbt_snowflake_query_tags",
	},
}
