package clickhouse

import (
	_ "embed"
	"strings"

	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/types"
)

var (
	//go:embed functions_generated.txt
	generatedFunctions string
	//go:embed functions.txt
	writtenFunctions string
)

var functionTable = &functions.Table{
	Refine:     refineCall,
	Demands:    demands,
	Types:      typeSystem,
	Generated:  generatedFunctions,
	Written:    writtenFunctions,
	Exhaustive: true,
	Untried:    []types.Kind{types.Bytes, types.Time, types.Interval, types.JSON, types.Variant, types.Other},
	Derive:     combined,
	ExactCase:  true,
	Unusual:    true,
}

// combinators are the suffixes that make one aggregate of another, and what each does to it.
var combinators = [...]struct{ suffix, effect string }{
	{"If", "Only the rows that meet the condition count."},
	{"Distinct", "Each value counts once."},
	{"OrNull", "It is null for no rows."},
	{"OrDefault", "It is the type's default for no rows."},
	{"SimpleState", "It is stored as a simple aggregate state."},
	{"State", "It gives the state, to be merged later."},
	{"Merge", "It merges stored states."},
	{"Array", "The values are the elements of arrays."},
	{"ForEach", "It is worked out for each position of some arrays."},
	{"Map", "It is worked out for each key of some maps."},
	{"Tuple", "It is worked out for each member of some tuples."},
	{"Resample", "It is worked out for each interval of a key."},
	{"ArgMin", "Only the rows with the least key count."},
	{"ArgMax", "Only the rows with the greatest key count."},
}

// combined makes an aggregate that has suffixes, such as sumIf or uniqMergeState.
func combined(table *functions.Table, name string) *functions.Function {
	// No real name is near this long, and each suffix takes a step.
	const longest = 100
	if len(name) > longest {
		return nil
	}
	for _, combinator := range combinators {
		stem, found := strings.CutSuffix(name, combinator.suffix)
		if !found {
			continue
		}
		base := table.Find(stem)
		if base == nil || base.Kind != functions.Aggregate {
			continue
		}
		description := base.Description() + " " + combinator.effect
		if combinator.suffix == "If" {
			return base.WithCondition(name, description)
		}
		return base.Variant(name, description, "(any...) ?")
	}
	return nil
}

var demands = []functions.Demand{
	{Functions: "min max sum avg", Check: functions.NoneOf(types.Variant)},
	{Functions: "sum avg", Check: functions.NoneOf(types.Struct, types.Map)},
	{Functions: "nullif", Check: functions.NoneOf(types.Array, types.Map)},
	{Functions: "pow power", Check: functions.NoneOf(types.HugeInt, types.UHugeInt, types.Interval)},
	{Functions: "sqrt", Check: functions.NoneOf(types.Interval)},
	{Functions: "match extractall replaceregexpall replaceregexpone", Position: 1, Check: functions.RE2, OnRows: true},
}

// refineCall forgets the type of a coalesce of several types. Later versions stop at the first value that can't be NULL.
func refineCall(f *functions.Function, args []functions.Argument, result types.Type) types.Type {
	if types.HasWord("coalesce ifnull", f.Name) && len(args) > 0 && args[0].Type != result {
		return types.Type{}
	}
	return result
}
