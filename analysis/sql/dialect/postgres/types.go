package postgres

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Spellings: map[types.Kind]string{
		types.TinyInt: "SMALLINT", types.HugeInt: "NUMERIC", types.Decimal: "NUMERIC", types.Real: "REAL",
		types.Double: "DOUBLE PRECISION", types.Text: "TEXT", types.Bytes: "BYTEA", types.Struct: "RECORD",
	},
	Nesting:        types.Nesting{Array: "%s[]"},
	FloatTakesBits: true,
	BoundedText:    "VARCHAR(%d)",
}
