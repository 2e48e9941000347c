package snowflake

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Snowflake",
	Case:  syntax.FoldUpper,
	Quote: `"`,
	Features: syntax.DoubleQuotedNames | syntax.BackslashEscapes | syntax.DollarQuotes | syntax.SlashComments |
		syntax.TrailingSelectComma | syntax.ColonPaths | syntax.Lambdas | syntax.StringTables |
		syntax.Top | syntax.ConnectBy | syntax.LooseWith | syntax.StatementPipes,
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		alter any between by check column connect constraint current current_user delete drop exists
		following for grant ilike increment insert into lateral like localtime localtimestamp minus of qualify regexp revoke
		rlike row rows sample set some start tablesample to trigger try_cast unique update values whenever`),
}
