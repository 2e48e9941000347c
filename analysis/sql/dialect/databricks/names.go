package databricks

import (
	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	DottedFields:             true,
	BareDateParts:            true,
	ScriptVariables:          true,
	FieldNamesItem:           true,
	CastKeepsName:            true,
	RepeatsAreOneColumn:      true,
	AliasesIn:                dialect.InSelect | dialect.AfterGrouping,
	SetOrderSees:             dialect.SelectLists,
	AliasesSettleAmbiguityIn: dialect.InHaving | dialect.InQualify,
	Using:                    dialect.Using{KeepsLeftType: true},
	Pivot:                    dialect.Pivot{Column: pivotColumn},
	NameItem:                 nameItem,
	ValuesColumns:            dialect.Numbering{Prefix: "col", First: 1},
	Ambiguous:                diag.Error,
	Duplicate:                diag.Error,
	PseudoColumns:            "_metadata _rescued_data _change_type _commit_version _commit_timestamp grouping__id window session_window",
	LikelierColumns:          "user",
	BareFunctions: dialect.Clock(types.TimestampTZ,
		dialect.BareFunctions{Names: "current_user session_user user", Type: types.Text},
	),
}

var structure = &dialect.Structure{
	Ungrouped:            diag.Error,
	DistinctHidesColumns: true,
	NestedWindows:        true,
	NeedOrder:            "row_number nth_value " + dialect.Ranking + " " + dialect.Offsets,
	TakeNoFrame:          dialect.Offsets,
	BackwardFrames:       true,
	QualifyNeedsWindow:   true,
	HavingMakesGroup:     true,
	NoDistinctWindows:    true,
}

// pivotColumn leaves out the alias of an only aggregate.
func pivotColumn(label string, exact bool, alias string, aggregates int) (string, bool) {
	if aggregates == 1 {
		return label, exact
	}
	return label + "_" + alias, exact
}

// nameItem names a string by its value.
func nameItem(item dialect.Unnamed) (string, bool) {
	if literal, isLiteral := item.Expr.(*syntax.Literal); isLiteral && literal.Kind == syntax.LitString {
		return literal.Text, true
	}
	return item.Written, true
}
