package snowflake

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Snowflake",
	Case:  syntax.FoldUpper,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.BackslashEscapes, syntax.DollarQuotes, syntax.SlashComments,
		syntax.TrailingSelectComma, syntax.TrailingTableComma, syntax.TrailingElementComma, syntax.TrailingCTEComma,
		syntax.CommaBeforeJoin, syntax.CTEWithoutAs, syntax.StatementPipes, syntax.ColonPaths, syntax.Lambdas,
		syntax.TypedLambdas, syntax.WhenLists, syntax.ConnectBy, syntax.BangMethods, syntax.StringTables, syntax.Top,
		syntax.StrictReservedWords,
		syntax.BangAsNot,
	),
	Lacks: []syntax.Construct{
		syntax.DistinctOn, syntax.StarExcept, syntax.Backticks,
	},
	Instead: map[syntax.Construct]string{
		syntax.StarExcept: "Write * EXCLUDE (...).",
		syntax.DistinctOn: "Write QUALIFY row_number() over (partition by ... order by ...) = 1.",
	},
	JoinWords:     []string{"asof", "directed"},
	OmittedSchema: "public",
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		alter any between by check column connect constraint current current_user delete drop exists
		following for grant ilike increment insert into lateral like localtime localtimestamp minus of qualify regexp revoke
		rlike row rows sample set some start tablesample to trigger try_cast unique update values whenever`),
	LooselyReserved: []string{
		"case", "cast", "constraint", "cross", "except", "full", "inner", "join", "lateral", "left", "natural",
		"outer", "right", "try_cast", "using", "when",
	},
}
