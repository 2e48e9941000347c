package postgres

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
	Demands:      demands,
	Types:        typeSystem,
	Generated:    generatedFunctions,
	Written:      writtenFunctions,
	Prefer:       []types.Kind{types.Double, types.Text, types.TimestampTZ, types.Interval},
	Qualifiers:   []string{"pg_catalog"},
	ForgetsSizes: true,
	Overloadable: true,
}

var demands = []functions.Demand{
	{Functions: "percentile_cont percentile_disc", Check: functions.Fraction(0), OnRows: true},
}
