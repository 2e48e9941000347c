package trino

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	DottedFields:      true,
	CommaBindsLoosely: true,
	FieldNamesItem:    true,
	Using:             dialect.Using{TakesKeys: true},
	Unnest:            dialect.Unnest{OpensLoneField: true},
	NameItem:          func(item dialect.Unnamed) (string, bool) { return numbered.Name(item.Position), false },
	ValuesColumns:     numbered,
	Ambiguous:         diag.Error,
	Duplicate:         diag.Error,
	PseudoPrefixes:    "$",
	BareFunctions: dialect.Clock(types.TimestampTZ,
		dialect.BareFunctions{Names: "current_user current_schema current_catalog current_path", Type: types.Text},
		dialect.BareFunctions{Names: "localtimestamp", Type: types.Timestamp},
	),
}

var structure = &dialect.Structure{
	StrictStars:          true,
	DistinctHidesInCalls: true,
	Ungrouped:            diag.Error,
	DistinctHidesColumns: true,
	NeedOrder:            dialect.Offsets,
	RowSubqueries:        true,
	HavingMakesGroup:     true,
	StarNeedsFrom:        true,
}

var numbered = dialect.Numbering{Prefix: "_col"}
