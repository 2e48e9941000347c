package bigquery

import (
	"strconv"
	"strings"
	"unicode"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

var names = &dialect.Names{
	DottedFields:         true,
	WholeRows:            true,
	RowsHideColumns:      true,
	BareDateParts:        true,
	ScriptVariables:      true,
	ArrayPaths:           true,
	FieldNamesItem:       true,
	AliasesIn:            dialect.AfterGrouping,
	AliasesStandAloneIn:  dialect.InGroupBy,
	OutputsHideColumnsIn: dialect.AfterGrouping,
	Unnest:               dialect.Unnest{ValueTables: true},
	Pivot:                dialect.Pivot{Label: pivotLabel, Column: pivotColumn, ValuesFirst: true, NumberLabels: true},
	NameItem:             nameItem,
	ValuesColumns:        dialect.Numbering{Prefix: "column", First: 1},
	Ambiguous:            diag.Error,
	Duplicate:            diag.Error,
	PseudoColumns:        "_partitiontime _partitiondate _table_suffix _file_name _change_type _change_timestamp _dbt_max_partition",
	BareFunctions: dialect.Clock(types.TimestampTZ,
		dialect.BareFunctions{Names: "current_datetime", Type: types.Timestamp},
	),
}

var structure = &dialect.Structure{
	StrictStars:          true,
	DistinctHidesInCalls: true,
	Ungrouped:            diag.Error,
	DistinctHidesColumns: true,
	NeedOrder:            "first_value last_value nth_value " + dialect.Ranking + " " + dialect.Offsets,
	TakeNoFrame:          "row_number " + dialect.Ranking + " " + dialect.Offsets,
	QualifyNeedsWindow:   true,
	UniqueAliases:        true,
	HavingMakesGroup:     true,
	NoConstantsIn:        dialect.InGroupBy | dialect.InOrderBy,
	StarNeedsFrom:        true,
}

func nameItem(item dialect.Unnamed) (string, bool) {
	return "f" + strconv.Itoa(item.Earlier) + "_", false
}

// pivotLabel knows only the strings that are names as they stand.
func pivotLabel(value *syntax.Literal) string {
	isSymbol := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if value.Kind == syntax.LitNumber || strings.ContainsFunc(value.Text, isSymbol) {
		return ""
	}
	return value.Text
}

func pivotColumn(label string, _ bool, alias string, _ int) (string, bool) {
	return alias + "_" + label, false
}
