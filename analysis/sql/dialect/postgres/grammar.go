package postgres

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "PostgreSQL",
	Case:  syntax.FoldLower,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.DollarQuotes, syntax.NestedComments, syntax.CustomOperators, syntax.ContinuedStrings,
		syntax.EmptySelect, syntax.KeywordAliases, syntax.JSONArrows, syntax.AnyTypeLiterals, syntax.QualifiedTypes,
		syntax.ArrayTypeSuffixes, syntax.ConvertTakesValue, syntax.TypedAliasColumns,
	),
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, dialect.ReservedInPostgresFamily, `
		current_catalog current_role current_schema current_user grant localtime
		localtimestamp session_user system_user user`),
}
