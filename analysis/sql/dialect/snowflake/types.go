package snowflake

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.DecimalOf(38, 0): types.IntegerNames + ",number,decimal,numeric,dec",
		types.Of(types.Double): "real,float4",
	}),
	Spellings: map[types.Kind]string{
		types.Decimal: "NUMBER", types.Double: "FLOAT", types.Bytes: "BINARY", types.Timestamp: "TIMESTAMP_NTZ",
		types.TimestampTZ: "TIMESTAMP_TZ", types.Struct: "OBJECT",
	},
	BoundedText: "VARCHAR(%d)",
}
