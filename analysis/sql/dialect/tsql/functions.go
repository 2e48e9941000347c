package tsql

import (
	_ "embed"

	"runnel/analysis/sql/functions"
)

//go:embed functions.txt
var writtenFunctions string

var functionTable = &functions.Table{
	Demands:         demands,
	Types:           typeSystem,
	Written:         writtenFunctions,
	OwnAreQualified: true,
	FromManual:      true,
}

var demands = []functions.Demand{
	{Functions: "percentile_cont percentile_disc", Check: functions.Fraction(0)},
}
