package databricks

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Databricks",
	Case:  syntax.Insensitive,
	Quote: "`",
	Features: syntax.DoubleQuotedStrings | syntax.BackslashEscapes | syntax.RawStrings | syntax.NestedComments |
		syntax.DigitNames | syntax.ColonPaths | syntax.Lambdas | syntax.LooseKeywords |
		syntax.LooseWith | syntax.AdjacentStrings,
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		anti any authorization both check collate column constraint current_user default end escape
		fetch filter for foreign grant into lateral leading minus offset only overlaps primary references semi session_user
		some time to trailing unique unknown user`),
}
