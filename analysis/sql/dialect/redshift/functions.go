package redshift

import (
	_ "embed"

	"runnel/analysis/sql/functions"
)

//go:embed functions.txt
var writtenFunctions string

var functionTable = &functions.Table{
	Types:        typeSystem,
	Written:      writtenFunctions,
	Qualifiers:   []string{"pg_catalog"},
	Overloadable: true,
	FromManual:   true,
}
