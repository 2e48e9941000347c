package clickhouse

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.Of(types.TinyInt): "int8",
		types.Of(types.Real):    "float",
		types.Of(types.Text):    "blob,bytea,binary,varbinary",
	}),
	Spellings: map[types.Kind]string{
		types.Bool: "Bool", types.TinyInt: "Int8", types.SmallInt: "Int16", types.Integer: "Int32",
		types.BigInt: "Int64", types.HugeInt: "Int128", types.UTinyInt: "UInt8", types.USmallInt: "UInt16",
		types.UInteger: "UInt32", types.UBigInt: "UInt64", types.UHugeInt: "UInt128", types.Decimal: "Decimal",
		types.Real: "Float32", types.Double: "Float64", types.Text: "String", types.Date: "Date",
		types.Time: "Time", types.Timestamp: "DateTime", types.Interval: "Interval", types.Variant: "Dynamic",
		types.Array: "Array", types.Map: "Map", types.Struct: "Tuple",
	},
	Nesting: types.Nesting{Array: "Array(%s)", Map: "Map(%s, %s)", Struct: "Tuple(%s)"},
}
