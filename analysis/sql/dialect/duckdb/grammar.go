package duckdb

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title:        "DuckDB",
	Case:         syntax.Insensitive,
	DotsReadJSON: true,
	Quote:        `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.DollarQuotes, syntax.NestedComments, syntax.CustomOperators, syntax.ContinuedStrings,
		syntax.TrailingSelectComma, syntax.TrailingTableComma, syntax.TrailingElementComma, syntax.TrailingCTEComma,
		syntax.TrailingCommas, syntax.StringAliases, syntax.PrefixAliases, syntax.JSONArrows, syntax.Lambdas,
		syntax.LambdaKeyword, syntax.MethodCalls, syntax.AnyTypeLiterals, syntax.QualifiedTypes, syntax.ArrayTypeSuffixes,
		syntax.StringTables, syntax.TypedAliasColumns, syntax.PivotStatements, syntax.DescribeQueries, syntax.TrailingRowComma,
		syntax.ReservedAfterAs, syntax.StrictReservedWords,
	),
	Lacks: []syntax.Construct{
		syntax.ClauseAfterQualify, syntax.HavingBeforeGroupBy, syntax.WithRollup, syntax.Pipes, syntax.LimitWithComma,
		syntax.TopClause, syntax.Minus, syntax.ModifiersBeforeSetOperator, syntax.InnerJoinWithoutCondition,
		syntax.OuterJoinWithoutCondition, syntax.ConditionOnCrossJoin, syntax.BareOuterJoin, syntax.Apply, syntax.LateralView,
		syntax.Backticks, syntax.SafeCast, syntax.RLike, syntax.Regexp, syntax.DivOperator, syntax.ChainedComparison,
		syntax.NullsAfterCall,
	},
	Instead: map[syntax.Construct]string{
		syntax.RLike:       "Write regexp_matches(a, pattern).",
		syntax.Regexp:      "Write regexp_matches(a, pattern).",
		syntax.DivOperator: "Write a // b.",
	},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, dialect.ReservedInPostgresFamily, `
		anti asof at by columns describe generated glob lambda map pivot pivot_longer
		pivot_wider positional qualify semi show struct summarize try_cast unpack unpivot`),
	LooselyReserved: []string{"columns", "generated", "isnull", "map", "notnull", "struct", "try_cast"},
}
