package databricks

import (
	_ "embed"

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
	Demands:    demands,
	Types:      typeSystem,
	Generated:  generatedFunctions,
	Written:    writtenFunctions,
	Exhaustive: true,
	Untried:    []types.Kind{types.Time, types.Variant, types.Other},
}

var demands = []functions.Demand{
	{Functions: "percentile_cont percentile_disc", Check: functions.Fraction(0)},
	{Functions: "percentile percentile_approx approx_percentile", Position: 1, Constant: true, Check: functions.Fraction(0)},
	{Functions: "min max", Check: functions.NoneOf(types.Map, types.Variant)},
}
