package redshift

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	DottedFields:             true,
	BareDateParts:            true,
	PartialColumnLists:       true,
	ArrayPaths:               true,
	AliasNamesColumn:         true,
	FieldNamesItem:           true,
	CastKeepsName:            true,
	AliasesIn:                dialect.InSelect | dialect.InOn | dialect.InWhere | dialect.AfterGrouping,
	SetOrderSees:             dialect.SelectLists,
	AliasesSettleAmbiguityIn: dialect.Everywhere,
	NameItem:                 postgres.NameItem,
	ValuesColumns:            dialect.Numbering{Prefix: "column", First: 1},
	Ambiguous:                diag.Error,
	Duplicate:                diag.Error,
	PseudoColumns:            "oid level insertxid deletexid",
	PseudoPrefixes:           "$",
	BareFunctions: dialect.Clock(types.TimestampTZ,
		dialect.BareFunctions{Names: dialect.SessionWords, Type: types.Text},
		dialect.BareFunctions{Names: "localtimestamp sysdate", Type: types.Timestamp},
		dialect.BareFunctions{Names: "current_user_id current_aws_account current_namespace", Type: types.Unknown},
	),
}

var structure = &dialect.Structure{
	Ungrouped:            diag.Error,
	Unverified:           true,
	DistinctHidesColumns: true,
	NeedOrder:            dialect.Offsets,
	QualifyNeedsWindow:   true,
	UniqueAliases:        true,
}
