package clickhouse

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	InLooksInside:            true,
	DottedFields:             true,
	DottedColumns:            true,
	TableNameSurvivesAlias:   true,
	BareDateParts:            true,
	ForwardAliases:           true,
	AliasesHideColumns:       true,
	InlineAliases:            true,
	ForwardCTEs:              true,
	OnSeesLaterTables:        true,
	SemiJoinsShowBothSides:   true,
	ExceptIgnoresMissing:     true,
	ColumnsExpressions:       true,
	PathsInNames:             true,
	AliasesIn:                dialect.Everywhere,
	SetOrderSees:             dialect.Tables,
	AliasesSettleAmbiguityIn: dialect.Everywhere,
	Unnest:                   dialect.Unnest{AliasedCallsSpread: true},
	NameItem:                 dialect.AsWritten,
	ValuesColumns:            dialect.Numbering{Prefix: "c", First: 1},
	Duplicate:                diag.Warning,
	WrongCase:                diag.Error,
	BareFunctions: dialect.Clock(types.Timestamp,
		dialect.BareFunctions{Names: "current_user", Type: types.Text},
	),
	PseudoColumns: `_part _part_index _part_offset _part_uuid _partition_id _partition_value _sample_factor _shard_num _table
		_database _path _file _size _time _row_exists _block_number _block_offset _topic _key _offset _timestamp _partition
		inf nan dummy now today curdate current_database`,
}

var structure = &dialect.Structure{
	Ungrouped:            diag.Error,
	FoldsConstantColumns: true,
	RowSubqueries:        true,
}
