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
	Demands:         demands,
	Types:           typeSystem,
	Generated:       generatedFunctions,
	Written:         writtenFunctions,
	Prefer:          []types.Kind{types.BigInt, types.Double, types.Decimal, types.Date, types.Timestamp, types.TimestampTZ},
	Qualifiers:      []string{"safe"},
	OwnAreQualified: true,
}

var demands = []functions.Demand{
	{Functions: "percentile_cont percentile_disc", Position: 1, Constant: true, Check: functions.Fraction(0)},
	{Functions: "string_agg lag lead nth_value approx_quantiles approx_top_count", Position: 1, Constant: true},
	{Functions: "ntile", Constant: true},
	{Functions: "min max", Check: functions.NoneOf(types.Struct)},
	{Functions: "regexp_contains regexp_extract regexp_extract_all regexp_replace regexp_substr", Position: 1, Check: functions.RE2, OnRows: true},
}
