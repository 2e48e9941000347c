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
		syntax.JSONArrows, syntax.IsAnyValue, syntax.LooseTypes, syntax.StringTables, syntax.StrictReservedWords,
	),
	Lacks: []syntax.Construct{
		syntax.Qualify, syntax.HavingBeforeGroupBy, syntax.GroupByAll, syntax.GroupingSets, syntax.WithRollup,
		syntax.DistinctOn, syntax.FromFirst, syntax.Pipes, syntax.StarExcept, syntax.StarExclude, syntax.StarReplace,
		syntax.StarRename, syntax.FetchClause, syntax.TopClause, syntax.OffsetWithoutLimit, syntax.DistinctSetOperator,
		syntax.ExceptOrIntersectAll, syntax.Minus, syntax.UnionByName, syntax.BracketedArm, syntax.ModifiersBeforeSetOperator,
		syntax.BareOuterJoin, syntax.SemiJoin, syntax.AsofJoin, syntax.Apply, syntax.Lateral, syntax.LateralView,
		syntax.PivotClause, syntax.AliasColumns, syntax.DoubleColonCast, syntax.TryCast, syntax.SafeCast,
		syntax.IntervalLiteral, syntax.BraceStruct, syntax.ILike, syntax.RLike, syntax.SimilarTo, syntax.NullSafeEquals,
		syntax.DivOperator, syntax.AtTimeZone, syntax.Extract, syntax.NullsInsideCall, syntax.NullsAfterCall,
	},
	Instead: map[syntax.Construct]string{
		syntax.SafeCast:        "Write CAST, which never fails here.",
		syntax.TryCast:         "Write CAST, which never fails here.",
		syntax.Apply:           "Write a subquery in the select list.",
		syntax.LateralView:     "Write CROSS JOIN json_each(...).",
		syntax.IntervalLiteral: "Write date(x, '+1 day').",
		syntax.Extract:         "Write strftime('%Y', x).",
		syntax.ILike:           "Write LIKE, which ignores the case of ASCII letters.",
		syntax.RLike:           "Write GLOB or LIKE.",
		syntax.BraceStruct:     "Write json_object('a', 1).",
		syntax.WithRollup:      "Write one select for each grouping, and join them with UNION ALL.",
		syntax.AtTimeZone:      "Write datetime(x, 'localtime').",
		syntax.NullsInsideCall: "Filter the nulls out first.",
		syntax.NullsAfterCall:  "Filter the nulls out first.",
	},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		add alter autoincrement between check collate commit constraint default deferrable delete
		drop escape exists foreign index insert into isnull limit nothing notnull primary raise references returning set to
		transaction unique update values`),
	LooselyReserved: []string{
		"cast", "cross", "full", "inner", "isnull", "left", "natural", "notnull", "outer", "raise", "right", "with",
	},
}
