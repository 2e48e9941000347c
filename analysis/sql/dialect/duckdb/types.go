package duckdb

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.Of(types.Real):   "float",
		types.DecimalOf(18, 3): "decimal,numeric,dec",
	}),
	Nesting:              types.StandardNesting,
	FloatTakesBits:       true,
	TimestampUnitsDiffer: true,
}
