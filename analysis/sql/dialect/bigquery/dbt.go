package bigquery

import (
	_ "embed"

	"runnel/analysis/data"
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
		Text: "string", Integer: "int64", BigInteger: "int64", HugeInteger: "bignumeric", Float: "float64", Boolean: "bool",
		Timestamp: "datetime",
	},
	Adapters: []*dialect.Adapter{{
		Name: "bigquery", MergesByDefault: true, UnsupportedMacros: unsupportedMacros,
		DatabaseKey: "project", SchemaKey: "dataset", InformationSchemaPerSchema: true, UnsizedNumerics: true, NestedColumns: true,
		TypeLabels: map[string]string{"STRING": "string", "TEXT": "STRING", "FLOAT": "FLOAT64", "INTEGER": "INT64"},
	}},
	ConfigKeys: []string{
		"require_partition_filter", "partition_expiration_days", "hours_to_expiration", "kms_key_name",
		"grant_access_to", "labels", "labels_from_meta", "enable_change_history",
	},
	ShownByConfig: partitionsByField,
	Packages:      []string{"dbt_ml", "ga4", "dbt_bigquery_monitoring"},
}

// partitionsByField finds BigQuery's form of partition_by. Other adapters take a name or a list.
func partitionsByField(config data.Map) string {
	if config.Map("partition_by").Get("field") == nil {
		return ""
	}
	return "partition_by with a field"
}
