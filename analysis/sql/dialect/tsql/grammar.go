package tsql

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "T-SQL",
	// The database's collation decides. Matching in any case never reports a name that some collation would find.
	Case:                 syntax.Insensitive,
	CollationMayMindCase: true,
	Quote:                `"`,
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedNames, syntax.BracketNames, syntax.NestedComments, syntax.HashNames, syntax.MoneyLiterals,
		syntax.SpacedComparisons, syntax.OptionalSemicolons, syntax.StringAliases, syntax.EqualsAliases, syntax.MethodCalls,
		syntax.StaticMethods, syntax.RowsetFunctions, syntax.QualifiedTypes, syntax.ParseTakesType, syntax.ConvertTakesType,
		syntax.BareTableHints, syntax.OmittedDatabases, syntax.Top, syntax.QueryHints, syntax.StrictReservedWords,
	),
	// Fabric gains syntax ahead of SQL Server, so QUALIFY, GROUP BY ALL and FROM first are not certain to be refused.
	Lacks: []syntax.Construct{
		syntax.DistinctOn, syntax.RecursiveKeyword, syntax.MaterializedCTE, syntax.StarExcept, syntax.StarExclude,
		syntax.StarReplace, syntax.StarRename, syntax.LimitClause, syntax.OffsetWithoutOrder, syntax.NullsFirstOrLast,
		syntax.DistinctSetOperator, syntax.ExceptOrIntersectAll, syntax.Minus, syntax.UnionByName,
		syntax.InnerJoinWithoutCondition, syntax.OuterJoinWithoutCondition, syntax.ConditionOnCrossJoin, syntax.BareOuterJoin,
		syntax.JoinUsing, syntax.NaturalJoin, syntax.SemiJoin, syntax.AsofJoin, syntax.Lateral, syntax.LateralView,
		syntax.SubqueryWithoutAlias, syntax.Backticks, syntax.DoubleColonCast, syntax.SafeCast, syntax.TypedLiteral,
		syntax.IntervalLiteral, syntax.ILike, syntax.RLike, syntax.Regexp, syntax.SimilarTo, syntax.DoubleEquals,
		syntax.NullSafeEquals, syntax.DivOperator, syntax.ArrowOperator, syntax.ArrowLambda, syntax.ChainedComparison,
		syntax.IsTrue, syntax.Extract, syntax.FilterClause, syntax.NullsInsideCall,
	},
	Instead: map[syntax.Construct]string{
		syntax.Lateral:         "Write CROSS APPLY or OUTER APPLY.",
		syntax.LateralView:     "Write CROSS APPLY.",
		syntax.IntervalLiteral: "Write dateadd(day, 1, x).",
		syntax.Backticks:       "Write the name in square brackets: [name].",
	},
	JoinWords:     []string{"hash", "loop", "remote", "reduce", "replicate", "redistribute"},
	OmittedSchema: "dbo",
	ReservedWords: dialect.Words(`
		add all alter and any as asc authorization backup begin between break browse bulk by cascade case check checkpoint close
		clustered coalesce collate column commit compute constraint contains containstable continue convert create cross current
		current_date current_time current_timestamp current_user cursor database dbcc deallocate declare default delete deny desc
		distinct distributed double drop else end errlvl escape except exec execute exists exit external fetch file fillfactor for
		foreign freetext freetexttable from full function goto grant group having holdlock identity identity_insert identitycol if
		in index inner insert intersect into is join key kill left like lineno merge national nocheck nonclustered not null nullif
		of off offsets on open opendatasource openquery openrowset openxml option or order outer over percent pivot plan primary
		print proc procedure public raiserror read readtext reconfigure references replication restore restrict return revert
		revoke right rollback rowcount rowguidcol rule save schema select semantickeyphrasetable semanticsimilaritydetailstable
		semanticsimilaritytable session_user set setuser shutdown some statistics system_user table tablesample textsize then to
		top tran transaction trigger truncate try_convert tsequal union unique unpivot update updatetext use user values varying
		view waitfor when where while with writetext`),
	LooselyReserved: []string{"identitycol", "rowguidcol"},
}
