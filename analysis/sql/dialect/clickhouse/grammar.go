package clickhouse

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "ClickHouse",
	Case:  syntax.Sensitive,
	Quote: "`",
	Features: syntax.DoubleQuotedNames | syntax.BackslashEscapes | syntax.BackslashInNames | syntax.DollarQuotes |
		syntax.HashComments | syntax.SlashComments | syntax.NestedComments | syntax.DigitNames |
		syntax.TrailingSelectComma | syntax.TrailingCommas | syntax.Lambdas | syntax.InlineAliases |
		syntax.Ternary | syntax.StringTables | syntax.LooseKeywords | syntax.Top |
		syntax.ArrayJoin | syntax.LooseWith | syntax.ContinuedStrings,
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		anti any array asof between end final format global ilike interval like limit offset paste
		prewhere qualify sample semi settings top window`),
}
