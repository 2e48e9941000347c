package tsql

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	DottedFields:      true,
	BareDateParts:     true,
	ImplicitRecursion: true,
	NameItem:          dialect.AsWritten,
	ValuesColumns:     dialect.Numbering{Prefix: "column", First: 1},
	Ambiguous:         diag.Error,
	Duplicate:         diag.Error,
	PseudoPrefixes:    "$",
	BareFunctions: dialect.Clock(types.Timestamp,
		dialect.BareFunctions{Names: "current_user session_user system_user user", Type: types.Text},
	),
}

var structure = &dialect.Structure{
	Ungrouped: diag.Error,
}
