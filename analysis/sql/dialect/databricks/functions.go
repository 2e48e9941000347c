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
	Types:      typeSystem,
	Generated:  generatedFunctions,
	Written:    writtenFunctions,
	Exhaustive: true,
	Untried:    []types.Kind{types.Time, types.Variant, types.Other},
}
