package sqlite

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.Of(types.BigInt): types.IntegerNames,
		types.Of(types.Double): "real",
	}),
	Spellings: map[types.Kind]string{
		types.BigInt: "INTEGER", types.Decimal: "NUMERIC", types.Real: "REAL", types.Double: "REAL",
		types.Text: "TEXT",
	},
}
