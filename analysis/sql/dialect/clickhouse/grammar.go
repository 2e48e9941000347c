package clickhouse

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "ClickHouse",
	Case:  syntax.Sensitive,
	Quote: "`",
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.BackslashEscapes, syntax.BackslashInNames, syntax.DollarQuotes, syntax.HashComments,
		syntax.SlashComments, syntax.NestedComments, syntax.DigitNames, syntax.ContinuedStrings, syntax.TrailingSelectComma,
		syntax.TrailingCTEComma, syntax.UsingWithoutBrackets, syntax.KeywordNames, syntax.ArgumentAliases, syntax.InlineAliases,
		syntax.ScalarWith, syntax.Lambdas, syntax.BareLambdaLists, syntax.Ternary, syntax.BracketedTableAfterIn,
		syntax.BracedParameters, syntax.EmptySubscripts, syntax.StarTransformers, syntax.ParametricCalls, syntax.OperatorCalls,
		syntax.AnyIsAggregate, syntax.CastWithComma, syntax.StringTables, syntax.ValuesIsFunction, syntax.Final,
		syntax.SampleOffset, syntax.Prewhere, syntax.Top, syntax.ModifiersOnLastArm, syntax.FormatClause,
		syntax.TrailingRowComma, syntax.KeywordAliases,
	),
	Lacks: []syntax.Construct{
		syntax.ClauseAfterQualify, syntax.HavingBeforeGroupBy, syntax.StarExclude, syntax.StarRename, syntax.Minus,
		syntax.UnionByName, syntax.InnerJoinWithoutCondition, syntax.OuterJoinWithoutCondition, syntax.ConditionOnCrossJoin,
		syntax.Apply, syntax.LateralView, syntax.PivotClause, syntax.RLike, syntax.ArrowOperator,
	},
	Instead: map[syntax.Construct]string{
		syntax.StarExclude:   "Write * EXCEPT (...).",
		syntax.Apply:         "Write ARRAY JOIN.",
		syntax.LateralView:   "Write ARRAY JOIN.",
		syntax.RLike:         "Write match(a, pattern).",
		syntax.ArrowOperator: "Write JSONExtractString(x, 'key').",
	},
	JoinWords: []string{"local", "all", "any"},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		anti any array asof between end final format global ilike interval like limit offset paste
		prewhere qualify sample semi settings top window`),
}
