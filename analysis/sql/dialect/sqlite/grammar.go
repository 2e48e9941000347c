package sqlite

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "SQLite",
	Case:  syntax.Insensitive,
	Quote: `"`,
	Features: syntax.DoubleQuotedNames | syntax.DoubleQuotedStrings | syntax.BracketNames | syntax.JSONArrows |
		syntax.StringAliases | syntax.StringTables | syntax.LooseTypes | syntax.IsAnyValue |
		syntax.OpenComments,
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		add alter autoincrement between check collate commit constraint default deferrable delete
		drop escape exists foreign index insert into isnull limit nothing notnull primary raise references returning set to
		transaction unique update values`),
}
