package redshift

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.DecimalOf(18, 0): "decimal,numeric",
	}),
	Spellings: map[types.Kind]string{
		types.TinyInt: "SMALLINT", types.Decimal: "NUMERIC", types.Real: "REAL", types.Double: "DOUBLE PRECISION",
		types.Bytes: "VARBYTE", types.Variant: "SUPER",
	},
	BoundedText: "VARCHAR(%d)",
}
