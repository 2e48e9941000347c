package trino

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Trino",
	Case:  syntax.InsensitiveLower,
	Quote: `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.Lambdas, syntax.AnyTypeLiterals, syntax.StrictReservedWords,
	),
	Lacks: []syntax.Construct{
		syntax.Qualify, syntax.HavingBeforeGroupBy, syntax.GroupByAll, syntax.WithRollup, syntax.DistinctOn, syntax.FromFirst,
		syntax.Pipes, syntax.MaterializedCTE, syntax.StarExcept, syntax.StarExclude, syntax.StarReplace, syntax.StarRename,
		syntax.LimitWithComma, syntax.TopClause, syntax.OffsetAfterLimit, syntax.Minus, syntax.UnionByName,
		syntax.ModifiersBeforeSetOperator, syntax.InnerJoinWithoutCondition, syntax.OuterJoinWithoutCondition,
		syntax.ConditionOnCrossJoin, syntax.BareOuterJoin, syntax.SemiJoin, syntax.AsofJoin, syntax.Apply, syntax.LateralView,
		syntax.Backticks, syntax.DoubleColonCast, syntax.SafeCast, syntax.UnquotedInterval, syntax.BraceStruct, syntax.ILike,
		syntax.RLike, syntax.Regexp, syntax.SimilarTo, syntax.DoubleEquals, syntax.NullSafeEquals, syntax.DivOperator,
		syntax.ArrowOperator, syntax.ChainedComparison, syntax.NullsInsideCall,
	},
	Instead: map[syntax.Construct]string{
		syntax.ArrowOperator: "Write json_extract_scalar(x, '$.key').",
	},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		alter auto between by constraint cube current_catalog current_path current_role current_schema
		current_user deallocate delete describe drop end escape execute exists extract for grouping insert into json_array
		json_exists json_object json_query json_table json_value like listagg localtime localtimestamp normalize prepare
		recursive rollup skip trim uescape unnest values`),
	LooselyReserved: []string{
		"all", "auto", "json_array", "json_exists", "json_object", "json_query", "json_table", "json_value", "listagg", "skip", "trim",
	},
}
