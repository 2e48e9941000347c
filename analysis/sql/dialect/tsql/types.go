package tsql

import "runnel/analysis/sql/types"

var typeSystem = &types.System{
	Grammar: grammar,
	Names: types.Names(map[types.Type]string{
		types.DecimalOf(18, 0):      "decimal,numeric,dec",
		types.Of(types.UTinyInt):    "tinyint",
		types.Of(types.Text):        "ntext,sysname",
		types.Of(types.Bytes):       "image,rowversion,timestamp",
		types.Of(types.Timestamp):   "datetime2,smalldatetime",
		types.Of(types.TimestampTZ): "datetimeoffset",
		types.Of(types.UUID):        "uniqueidentifier",
	}, "BIT", "MONEY", "SMALLMONEY", "XML"),
	Spellings: map[types.Kind]string{
		types.Bool: "BIT", types.UTinyInt: "TINYINT", types.Integer: "INT", types.Real: "REAL", types.Double: "FLOAT",
		types.Bytes: "VARBINARY", types.Timestamp: "DATETIME2", types.TimestampTZ: "DATETIMEOFFSET", types.UUID: "UNIQUEIDENTIFIER",
	},
	BoundedText:    "VARCHAR(%d)",
	FloatTakesBits: true,
}
