package bigquery

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

var grammar = &syntax.Grammar{
	Title: "BigQuery",
	Case:  syntax.Insensitive,
	Quote: "`",
	Features: syntax.FeatureSet(
		syntax.DoubleQuotedStrings, syntax.BackslashEscapes, syntax.BackslashInNames, syntax.TripleQuotes, syntax.RawStrings,
		syntax.HashComments, syntax.AdjacentStrings, syntax.TrailingSelectComma, syntax.Lambdas, syntax.MethodCalls,
		syntax.AggregateClauses, syntax.TypedConstructors, syntax.DashedTables, syntax.QuotedPaths, syntax.ArrayTables,
	),
	ReservedWords: dialect.Words(dialect.ReservedEverywhere, `
		any array asc assert_rows_modified at between by collate contains cube current default define
		desc end enum escape exclude exists extract fetch following for grouping groups hash if ignore interval into lateral
		like limit lookup merge new no nulls of over partition preceding proto qualify range recursive respect rollup rows set
		some struct tablesample to treat unbounded unnest window within`),
}
