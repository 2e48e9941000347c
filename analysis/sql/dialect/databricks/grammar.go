package databricks

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Databricks",
	Case:  syntax.Insensitive,
	Quote: "`",
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedStrings, syntax.BackslashEscapes, syntax.RawStrings, syntax.NestedComments, syntax.DigitNames,
		syntax.AdjacentStrings, syntax.TrailingCTEComma, syntax.CTEWithoutAs, syntax.KeywordNames, syntax.KeywordAliases,
		syntax.DoubleQuotesMayName, syntax.ArgumentAliases, syntax.ColonPaths, syntax.Lambdas, syntax.SignedIntervalParts,
		syntax.OperatorCalls,
	),
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		anti any authorization both check collate column constraint current_user default end escape
		fetch filter for foreign grant into lateral leading minus offset only overlaps primary references semi session_user
		some time to trailing unique unknown user`),
}
