package bigquery

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title:        "BigQuery",
	Case:         syntax.Insensitive,
	DotsReadJSON: true,
	Quote:        "`",
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedStrings, syntax.BackslashEscapes, syntax.BackslashInNames, syntax.TripleQuotes, syntax.RawStrings,
		syntax.HashComments, syntax.AdjacentStrings, syntax.TrailingSelectComma, syntax.Lambdas, syntax.MethodCalls,
		syntax.AggregateClauses, syntax.TypedConstructors, syntax.DashedTables, syntax.QuotedPaths, syntax.ArrayTables,
		syntax.StrictReservedWords,
	),
	Lacks: []syntax.Construct{
		syntax.ClauseAfterQualify, syntax.HavingBeforeGroupBy, syntax.WithRollup, syntax.DistinctOn, syntax.FromFirst,
		syntax.MaterializedCTE, syntax.StarExclude, syntax.StarRename, syntax.LimitWithComma, syntax.FetchClause,
		syntax.TopClause, syntax.OffsetWithoutLimit, syntax.BareSetOperator, syntax.MixedSetOperators, syntax.Minus,
		syntax.ModifiersBeforeSetOperator, syntax.InnerJoinWithoutCondition, syntax.OuterJoinWithoutCondition,
		syntax.ConditionOnCrossJoin, syntax.BareOuterJoin, syntax.NaturalJoin, syntax.SemiJoin, syntax.AsofJoin, syntax.Apply,
		syntax.LateralView, syntax.AliasColumns, syntax.ValuesTable, syntax.DoubleColonCast, syntax.TryCast, syntax.BraceStruct,
		syntax.ILike, syntax.RLike, syntax.Regexp, syntax.SimilarTo, syntax.DoubleEquals, syntax.NullSafeEquals,
		syntax.PercentOperator, syntax.DivOperator, syntax.ArrowOperator, syntax.ChainedComparison, syntax.AtTimeZone,
		syntax.FilterClause, syntax.WithinGroup, syntax.NullsAfterCall,
	},
	Instead: map[syntax.Construct]string{
		syntax.StarExclude: "Write * EXCEPT (...).",
		syntax.TryCast:     "Write SAFE_CAST.",
		syntax.Apply:       "Write CROSS JOIN UNNEST(...).",
		syntax.ValuesTable: "Write UNNEST([STRUCT(1 AS a), STRUCT(2)]).",
		syntax.BraceStruct: "Write STRUCT(1 AS a).",
		syntax.RLike:       "Write regexp_contains(a, pattern).",
		syntax.Regexp:      "Write regexp_contains(a, pattern).",
		syntax.DivOperator: "Write div(a, b).",
		syntax.AtTimeZone:  "Write datetime(x, 'zone').",
		syntax.DistinctOn:  "Write QUALIFY row_number() over (partition by ... order by ...) = 1.",
	},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		any array asc assert_rows_modified at between by collate contains cube current default define
		desc end enum escape exclude exists extract fetch following for grouping groups hash if ignore interval into lateral
		like limit lookup merge new no nulls of over partition preceding proto qualify range recursive respect rollup rows set
		some struct tablesample to treat unbounded unnest window within`),
	LooselyReserved: []string{"qualify", "table"},
}
