package databricks

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.DecimalOf(10, 0):      "decimal,numeric,dec",
		types.Of(types.Real):        "float",
		types.Of(types.TimestampTZ): "timestamp,timestamp_ltz",
	}),
	Spellings: map[types.Kind]string{
		types.Integer: "INT", types.Text: "STRING", types.Bytes: "BINARY", types.Timestamp: "TIMESTAMP_NTZ",
		types.TimestampTZ: "TIMESTAMP",
	},
	Nesting: types.Nesting{Array: "ARRAY<%s>", Map: "MAP<%s, %s>", Struct: "STRUCT<%s>", AfterField: ":"},
}
