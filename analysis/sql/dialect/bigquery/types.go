package bigquery

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.Of(types.BigInt):      types.IntegerNames,
		types.Of(types.TimestampTZ): "timestamp",
	}),
	Spellings: map[types.Kind]string{
		types.Bool: "BOOL", types.Integer: "INT64", types.BigInt: "INT64", types.Decimal: "NUMERIC",
		types.Real: "FLOAT64", types.Double: "FLOAT64", types.Text: "STRING", types.Bytes: "BYTES",
		types.Timestamp: "DATETIME", types.TimestampTZ: "TIMESTAMP",
	},
	Nesting:     types.Nesting{Array: "ARRAY<%s>", Struct: "STRUCT<%s>"},
	BoundedText: "STRING(%d)",
}
