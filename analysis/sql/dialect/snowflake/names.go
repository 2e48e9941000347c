package snowflake

import (
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	BareDateParts:            true,
	Sequences:                true,
	DollarPositions:          true,
	ImplicitRecursion:        true,
	ForwardCTEs:              true,
	ImplicitLateral:          true,
	PartialColumnLists:       true,
	OnSeesLaterTables:        true,
	AliasesIn:                dialect.Everywhere,
	SetOrderSees:             dialect.Tables,
	AliasesSettleAmbiguityIn: dialect.Everywhere,
	Using:                    dialect.Using{PrefersLeft: true, KeysWin: true},
	Pivot:                    dialect.Pivot{Label: pivotLabel, Column: pivotColumn},
	NameItem:                 nameItem,
	ValuesColumns:            dialect.Numbering{Prefix: "column", First: 1},
	Ambiguous:                diag.Error,
	Duplicate:                diag.Error,
	// QUOTED_IDENTIFIERS_IGNORE_CASE, which an account may set, makes letter case not matter.
	WrongCase:      diag.Warning,
	PseudoColumns:  "level connect_by_isleaf connect_by_iscycle",
	PseudoPrefixes: "metadata$ $",
	BareFunctions: dialect.Clock(types.Unknown,
		dialect.BareFunctions{Names: "current_user", Type: types.Text},
		dialect.BareFunctions{Names: "localtimestamp", Type: types.Unknown},
	),
}

var structure = &dialect.Structure{
	HoldOffsets:          "conditional_true_event conditional_change_event",
	DistinctHidesInCalls: true,
	Ungrouped:            diag.Error,
	Unverified:           true,
	DistinctHidesColumns: true,
	NeedOrder:            "row_number " + dialect.Ranking + " " + dialect.Offsets,
	QualifyNeedsWindow:   true,
}

func nameItem(item dialect.Unnamed) (string, bool) { return strings.ToUpper(item.Written), true }

// pivotLabel keeps the quotes of a string.
func pivotLabel(value *syntax.Literal) string {
	if value.Kind == syntax.LitString {
		return "'" + value.Text + "'"
	}
	return value.Text
}

func pivotColumn(label string, exact bool, alias string, _ int) (string, bool) {
	if exact {
		alias = strings.ToUpper(alias)
	}
	return label + "_" + alias, exact
}
