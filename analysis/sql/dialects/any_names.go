package dialects

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

// anyNames finds a name wherever some engine would. What only some engines refuse is a warning.
func anyNames(members []*dialect.Dialect) *dialect.Names {
	names := &dialect.Names{
		DottedFields:             true,
		DottedColumns:            true,
		WholeRows:                true,
		TableNameSurvivesAlias:   true,
		BareDateParts:            true,
		ScriptVariables:          true,
		Sequences:                true,
		ForwardAliases:           true,
		InlineAliases:            true,
		EqualsMayAlias:           true,
		AliasQualifier:           true,
		ImplicitRecursion:        true,
		ForwardCTEs:              true,
		ImplicitLateral:          true,
		PartialColumnLists:       true,
		ArrayPaths:               true,
		AliasNamesColumn:         true,
		OnSeesLaterTables:        true,
		ExceptIgnoresMissing:     true,
		ColumnsExpressions:       true,
		FieldNamesItem:           true,
		CastKeepsName:            true,
		AliasesIn:                dialect.Everywhere,
		SetOrderSees:             dialect.Tables,
		AliasesSettleAmbiguityIn: dialect.Everywhere,
		Using:                    dialect.Using{InPlace: true, KeepsLeftType: true},
		Unnest:                   dialect.Unnest{ValueTables: true, SpreadsInSelect: true},
		NameItem:                 dialect.AsWritten,
		RepeatSeparator:          "_",
		ValuesColumns:            dialect.Numbering{Prefix: "col", First: 0},
		Ambiguous:                diag.Warning,
		Duplicate:                diag.Warning,
		LikelierColumns:          "user",
		BareFunctions: dialect.Clock(types.Unknown,
			dialect.BareFunctions{Names: dialect.SessionWords + " system_user current_path", Type: types.Text},
			dialect.BareFunctions{Names: "localtimestamp sysdate current_datetime", Type: types.Timestamp},
			dialect.BareFunctions{Names: "current_user_id current_aws_account current_namespace", Type: types.Unknown},
		),
	}
	for _, member := range members {
		names.PseudoColumns += " " + member.Names.PseudoColumns
		names.PseudoPrefixes += " " + member.Names.PseudoPrefixes
	}
	return names
}

var anyStructure = &dialect.Structure{
	Ungrouped:      diag.Warning,
	Unverified:     true,
	NestedWindows:  true,
	BackwardFrames: true,
	RowSubqueries:  true,
	SpareCTENames:  true,
}
