package tsql

import (
	_ "embed"

	"runnel/analysis/sql/functions"
)

//go:embed functions.txt
var writtenFunctions string

var functionTable = &functions.Table{
	Types:           typeSystem,
	Written:         writtenFunctions,
	OwnAreQualified: true,
	FromManual:      true,
}
