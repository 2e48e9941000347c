package postgres

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "PostgreSQL",
	Case:  syntax.FoldLower,
	Quote: `"`,
	Features: syntax.DoubleQuotedNames | syntax.DollarQuotes | syntax.NestedComments | syntax.EmptySelect |
		syntax.JSONArrows | syntax.CustomOperators | syntax.ContinuedStrings | syntax.ConvertTakesValue,
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, dialect.ReservedInPostgresFamily, `
		current_catalog current_role current_schema current_user grant localtime
		localtimestamp session_user system_user user`),
}
