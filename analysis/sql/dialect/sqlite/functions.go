package sqlite

import (
	_ "embed"

	"runnel/analysis/sql/functions"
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
	Unusual:   true,
}
