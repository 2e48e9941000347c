package sqlite

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	ImplicitRecursion: true,
	ForwardCTEs:       true,
	OnSeesLaterTables: true,
	KeepsDeclaredCase: true,
	AliasesIn:         dialect.InOn | dialect.InWhere | dialect.AfterGrouping,
	SetOrderSees:      dialect.SelectLists,
	Using:             dialect.Using{InPlace: true, KeepsLeftType: true},
	NameItem:          dialect.AsWritten,
	RepeatSeparator:   ":",
	ValuesColumns:     dialect.Numbering{Prefix: "column", First: 1},
	Ambiguous:         diag.Error,
	Duplicate:         diag.Warning,
	PseudoColumns:     "rowid oid _rowid_",
	BareFunctions:     []dialect.BareFunctions{{Names: "current_date current_time current_timestamp", Type: types.Text}},
}

var structure = &dialect.Structure{
	NoDistinctWindows: true,
	IgnoresDistinct:   true,
	StarNeedsFrom:     true,
}
