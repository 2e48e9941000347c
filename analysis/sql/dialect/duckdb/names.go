package duckdb

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	AliasMayNameColumn:  true,
	InLooksInside:       true,
	DottedFields:        true,
	WholeRows:           true,
	AliasQualifier:      true,
	InTakesValues:       true,
	ImplicitLateral:     true,
	PartialColumnLists:  true,
	CommaBindsLoosely:   true,
	ColumnsExpressions:  true,
	KeepsDeclaredCase:   true,
	AliasesIn:           dialect.InSelect | dialect.InWhere | dialect.AfterGrouping,
	SetOrderSees:        dialect.SelectLists,
	AliasesStandAloneIn: dialect.InGroupBy,
	Using:               dialect.Using{InPlace: true, KeepsLeftType: true, KeysWin: true},
	Unnest:              dialect.Unnest{KeepsStructs: true, SpreadsInSelect: true},
	NameItem:            nameItem,
	RepeatSeparator:     "_",
	ValuesColumns:       dialect.Numbering{Prefix: "col", First: 0},
	Ambiguous:           diag.Error,
	Duplicate:           diag.Warning,
	PseudoColumns:       "rowid filename file_row_number file_index",
	PseudoPrefixes:      "unnamed_subquery",
	LikelierColumns:     "user",
	BareFunctions: dialect.Clock(types.TimestampTZ,
		dialect.BareFunctions{Names: dialect.SessionWords, Type: types.Text},
		dialect.BareFunctions{Names: "localtimestamp", Type: types.Timestamp},
	),
}

var structure = &dialect.Structure{
	StrictStars:                true,
	DistinctHidesInCalls:       true,
	OnlyOrderedSetsWithinGroup: true,
	Ungrouped:                  diag.Error,
	QualifyNeedsWindow:         true,
	SpareCTENames:              true,
	HavingMakesGroup:           true,
	NoConstantsIn:              dialect.InOrderBy,
	NoVolatileWindowKeys:       "DuckDB 2",
	RowMakers:                  "unnest unlist",
	UniqueFields:               true,
	StarNeedsFrom:              true,
}
