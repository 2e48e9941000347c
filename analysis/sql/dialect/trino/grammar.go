package trino

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Trino",
	Case:  syntax.InsensitiveLower,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.Lambdas, syntax.AnyTypeLiterals,
	),
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		alter auto between by constraint cube current_catalog current_path current_role current_schema
		current_user deallocate delete describe drop end escape execute exists extract for grouping insert into json_array
		json_exists json_object json_query json_table json_value like listagg localtime localtimestamp normalize prepare
		recursive rollup skip trim uescape unnest values`),
}
