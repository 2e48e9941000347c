package postgres

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	WholeRows:           true,
	PartialColumnLists:  true,
	AliasNamesColumn:    true,
	CommaBindsLoosely:   true,
	FieldNamesItem:      true,
	CastKeepsName:       true,
	AliasesIn:           dialect.InGroupBy,
	AliasesStandAloneIn: dialect.InGroupBy | dialect.InOrderBy,
	Unnest:              dialect.Unnest{AliasKeepsStructs: true},
	NameItem:            NameItem,
	ValuesColumns:       dialect.Numbering{Prefix: "column", First: 1},
	Ambiguous:           diag.Error,
	Duplicate:           diag.Error,
	WrongCase:           diag.Error,
	PseudoColumns:       "ctid xmin xmax cmin cmax tableoid oid",
	BareFunctions: dialect.Clock(types.TimestampTZ,
		dialect.BareFunctions{Names: dialect.SessionWords + " system_user", Type: types.Text},
		dialect.BareFunctions{Names: "localtimestamp", Type: types.Timestamp},
	),
}

var structure = &dialect.Structure{
	StrictStars:                true,
	DistinctHidesInCalls:       true,
	OnlyOrderedSetsWithinGroup: true,
	Ungrouped:                  diag.Error,
	KeysDetermineColumns:       true,
	DistinctHidesColumns:       true,
	DistinctOnLeadsOrder:       true,
	UniqueAliases:              true,
	HavingMakesGroup:           true,
	NoConstantsIn:              dialect.InGroupBy | dialect.InOrderBy,
	NoDistinctWindows:          true,
	RowMakers: `unnest generate_series regexp_matches regexp_split_to_table json_array_elements jsonb_array_elements
		json_array_elements_text jsonb_array_elements_text json_object_keys jsonb_object_keys`,
	StarNeedsFrom: true,
}
