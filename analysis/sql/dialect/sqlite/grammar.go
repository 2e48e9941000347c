package sqlite

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "SQLite",
	Case:  syntax.Insensitive,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.DoubleQuotedStrings, syntax.BracketNames, syntax.OpenComments, syntax.StringAliases,
		syntax.JSONArrows, syntax.IsAnyValue, syntax.LooseTypes, syntax.StringTables,
	),
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		add alter autoincrement between check collate commit constraint default deferrable delete
		drop escape exists foreign index insert into isnull limit nothing notnull primary raise references returning set to
		transaction unique update values`),
}
