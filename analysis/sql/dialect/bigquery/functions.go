package bigquery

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
	Types:           typeSystem,
	Generated:       generatedFunctions,
	Written:         writtenFunctions,
	Prefer:          []types.Kind{types.BigInt, types.Double, types.Decimal, types.Date, types.Timestamp, types.TimestampTZ},
	Qualifiers:      []string{"safe"},
	OwnAreQualified: true,
}
