package databricks

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "Databricks",
	Case:  syntax.Insensitive,
	Quote: "`",
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedStrings, syntax.BackslashEscapes, syntax.RawStrings, syntax.NestedComments, syntax.DigitNames,
		syntax.AdjacentStrings, syntax.CTEWithoutAs, syntax.KeywordNames, syntax.KeywordAliases, syntax.DoubleQuotesMayName,
		syntax.ArgumentAliases, syntax.ColonPaths, syntax.Lambdas, syntax.SignedIntervalParts, syntax.OperatorCalls,
		syntax.BangAsNot,
	),
	Lacks: []syntax.Construct{
		syntax.ClauseAfterQualify, syntax.HavingBeforeGroupBy, syntax.MaterializedCTE, syntax.StarExclude, syntax.StarReplace,
		syntax.StarRename, syntax.LimitWithComma, syntax.FetchClause, syntax.TopClause, syntax.ModifiersBeforeSetOperator,
		syntax.AsofJoin, syntax.Apply, syntax.SafeCast, syntax.BracketArray, syntax.ArrayKeyword, syntax.BraceStruct,
		syntax.SimilarTo, syntax.ArrowOperator, syntax.AtTimeZone, syntax.OrderInAggregate,
	},
	Instead: map[syntax.Construct]string{
		syntax.StarExclude:      "Write * EXCEPT (...).",
		syntax.BracketArray:     "Write array(a, b).",
		syntax.BraceStruct:      "Write named_struct('a', 1).",
		syntax.ArrowOperator:    "Write get_json_object(x, '$.key').",
		syntax.AtTimeZone:       "Write from_utc_timestamp(x, 'zone').",
		syntax.OrderInAggregate: "Sort the result with array_sort, or for LISTAGG write WITHIN GROUP (ORDER BY ...).",
	},
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		anti any authorization both check collate column constraint current_user default end escape
		fetch filter for foreign grant into lateral leading minus offset only overlaps primary references semi session_user
		some time to trailing unique unknown user`),
}
