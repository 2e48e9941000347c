package postgres

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "PostgreSQL",
	Case:  syntax.FoldLower,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.DollarQuotes, syntax.NestedComments, syntax.CustomOperators, syntax.ContinuedStrings,
		syntax.EmptySelect, syntax.KeywordAliases, syntax.JSONArrows, syntax.AnyTypeLiterals, syntax.QualifiedTypes,
		syntax.ArrayTypeSuffixes, syntax.ConvertTakesValue, syntax.TypedAliasColumns, syntax.ReservedAfterAs,
		syntax.StrictReservedWords,
	),
	Lacks: []syntax.Construct{
		syntax.Qualify, syntax.HavingBeforeGroupBy, syntax.GroupByAll, syntax.WithRollup, syntax.FromFirst, syntax.Pipes,
		syntax.StarExcept, syntax.StarExclude, syntax.StarReplace, syntax.StarRename, syntax.LimitWithComma, syntax.TopClause,
		syntax.Minus, syntax.UnionByName, syntax.ModifiersBeforeSetOperator, syntax.InnerJoinWithoutCondition,
		syntax.OuterJoinWithoutCondition, syntax.ConditionOnCrossJoin, syntax.BareOuterJoin, syntax.SemiJoin, syntax.AsofJoin,
		syntax.Apply, syntax.LateralView, syntax.PivotClause, syntax.Backticks, syntax.TryCast, syntax.SafeCast,
		syntax.UnquotedInterval, syntax.BracketArray, syntax.BraceStruct, syntax.RLike, syntax.Regexp, syntax.DivOperator,
		syntax.ChainedComparison, syntax.NullsInsideCall,
	},
	Instead: map[syntax.Construct]string{
		syntax.RLike:           "Write a ~ pattern.",
		syntax.Regexp:          "Write a ~ pattern.",
		syntax.SafeCast:        "Test the value in a CASE, then write CAST.",
		syntax.DivOperator:     "Write div(a, b).",
		syntax.NullsInsideCall: "Sort the nulls last in the window, or filter them out first.",
	},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, dialect.ReservedInPostgresFamily, `
		current_catalog current_role current_schema current_user grant localtime
		localtimestamp session_user system_user user`),
}
