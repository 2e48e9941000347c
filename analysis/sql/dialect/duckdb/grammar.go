package duckdb

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "DuckDB",
	Case:  syntax.Insensitive,
	Quote: `"`,
	Features: syntax.DoubleQuotedNames | syntax.DollarQuotes | syntax.NestedComments | syntax.TrailingSelectComma |
		syntax.TrailingCommas | syntax.PrefixAliases | syntax.Lambdas | syntax.JSONArrows |
		syntax.CustomOperators | syntax.StringAliases | syntax.StringTables | syntax.MethodCalls |
		syntax.ContinuedStrings,
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, dialect.ReservedInPostgresFamily, `
		anti asof at by columns describe generated glob lambda map pivot pivot_longer
		pivot_wider positional qualify semi show struct summarize try_cast unpack unpivot`),
}
