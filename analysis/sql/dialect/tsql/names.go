package tsql

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	DottedFields:        true,
	BareDateParts:       true,
	ImplicitRecursion:   true,
	SetOrderSees:        dialect.SelectLists,
	AliasesStandAloneIn: dialect.InGroupBy | dialect.InOrderBy,
	NameItem:            dialect.AsWritten,
	ValuesColumns:       dialect.Numbering{Prefix: "column", First: 1},
	Ambiguous:           diag.Error,
	Duplicate:           diag.Error,
	PseudoPrefixes:      "$",
	BareFunctions: dialect.Clock(types.Timestamp,
		dialect.BareFunctions{Names: "current_user session_user system_user user", Type: types.Text},
	),
}

var structure = &dialect.Structure{
	Ungrouped:            diag.Error,
	Unverified:           true,
	NoGroupPositions:     true,
	DistinctHidesColumns: true,
	NeedOrder:            "row_number first_value last_value " + dialect.Ranking + " " + dialect.Offsets,
	UniqueAliases:        true,
	HavingMakesGroup:     true,
	NoConstantsIn:        dialect.InGroupBy | dialect.InOrderBy,
	NoDistinctWindows:    true,
	StarNeedsFrom:        true,
}
