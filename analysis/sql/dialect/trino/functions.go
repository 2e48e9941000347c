package trino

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
	Types:     typeSystem,
	Generated: generatedFunctions,
	Written:   writtenFunctions,
	Prefer:    []types.Kind{types.SmallInt, types.Integer, types.BigInt, types.Decimal, types.Real, types.Double, types.Timestamp, types.TimestampTZ},
}
