package duckdb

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
	Demands:   demands,
	Refine:    refineCall,
	Types:     typeSystem,
	Generated: generatedFunctions,
	Written:   writtenFunctions,
	Prefer:    []types.Kind{types.BigInt, types.Integer, types.HugeInt, types.Double, types.Decimal, types.Timestamp, types.TimestampTZ},
}
