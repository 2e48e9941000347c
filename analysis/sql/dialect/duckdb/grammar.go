package duckdb

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "DuckDB",
	Case:  syntax.Insensitive,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.DollarQuotes, syntax.NestedComments, syntax.CustomOperators, syntax.ContinuedStrings,
		syntax.TrailingSelectComma, syntax.TrailingTableComma, syntax.TrailingElementComma, syntax.TrailingCTEComma,
		syntax.TrailingCommas, syntax.StringAliases, syntax.PrefixAliases, syntax.JSONArrows, syntax.Lambdas,
		syntax.LambdaKeyword, syntax.MethodCalls, syntax.AnyTypeLiterals, syntax.QualifiedTypes, syntax.ArrayTypeSuffixes,
		syntax.StringTables, syntax.TypedAliasColumns, syntax.PivotStatements, syntax.DescribeQueries,
	),
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, dialect.ReservedInPostgresFamily, `
		anti asof at by columns describe generated glob lambda map pivot pivot_longer
		pivot_wider positional qualify semi show struct summarize try_cast unpack unpivot`),
}
