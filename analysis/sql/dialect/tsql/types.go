package tsql

import "runnel/analysis/sql/types"

// No engine checks these rules. They refuse what the manual's chart of conversions does not allow. The class timestamp
// has both DATETIME, which converts to and from numbers, and DATETIME2, which does not.
const rules = `
amounts = numbers BIT MONEY SMALLMONEY
strict = date time timestamptz
values = amounts text 'text' bytes strict timestamp uuid
[= <> < <= > >= between in in_query choice union cast argument]
strict uuid ~ amounts -> refused
uuid ~ strict timestamp -> refused
date ~ time -> refused
[condition when logic not]
values -> refused
[argument]
amounts, amounts text -> accepted
text 'text', values -> accepted
date timestamps, date timestamps text -> accepted
[choice union + - * / %]
signed decimal floats, signed decimal floats -> wider
utinyint ~ utinyint smallint integer bigint decimal floats -> right
[choice union]
date timestamps, date timestamps -> wider
text 'text' ~ amounts strict timestamp uuid -> right
[choice union + ||]
text 'text', text 'text' -> text
[+ - * / %]
strict ~ amounts strict -> refused
[+ -]
timestamp, numbers -> timestamp
[negate]
signed decimal floats -> left
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.UTinyInt): "tinyint",
		types.Of(types.SmallInt): "smallint",
		types.Of(types.Integer):  "int,integer",
		types.Of(types.BigInt):   "bigint",
		types.DecimalOf(18, 0):   "decimal,numeric,dec",
		types.Of(types.Real):     "real",
		types.Of(types.Double):   "float,double precision",
		types.Of(types.Text): `varchar,nvarchar,char,nchar,text,ntext,sysname,character,char varying,character varying,national char,
			national character,national char varying,national character varying`,
		types.Of(types.Bytes):       "binary,varbinary,binary varying,image,rowversion,timestamp",
		types.Of(types.Date):        "date",
		types.Of(types.Time):        "time",
		types.Of(types.Timestamp):   "datetime,datetime2,smalldatetime",
		types.Of(types.TimestampTZ): "datetimeoffset",
		types.Of(types.UUID):        "uniqueidentifier",
		types.Of(types.JSON):        "json",
		types.Of(types.Variant):     "sql_variant",
		types.Named("BIT"):          "bit",
		types.Named("MONEY"):        "money",
		types.Named("SMALLMONEY"):   "smallmoney",
		types.Named("XML"):          "xml",
		types.Named("GEOGRAPHY"):    "geography",
		types.Named("GEOMETRY"):     "geometry",
		{}:                          "hierarchyid,vector",
	},
	UserTypes: true,
	Spellings: map[types.Kind]string{
		types.Bool: "BIT", types.UTinyInt: "TINYINT", types.Integer: "INT", types.Real: "REAL", types.Double: "FLOAT",
		types.Bytes: "VARBINARY", types.Timestamp: "DATETIME2", types.TimestampTZ: "DATETIMEOFFSET", types.UUID: "UNIQUEIDENTIFIER",
		types.Variant: "SQL_VARIANT",
	},
	BoundedText:    "VARCHAR(%d)",
	FloatTakesBits: true,
	MostDigits:     types.MaxDigits,
	Literals:       types.Literals{Integers: []types.Kind{types.Integer}, Huge: types.Decimal, Fraction: types.Decimal, Exponent: types.Double},
	// SET DATEFORMAT may put the day before the month.
	Strings: types.Strings{Bad: types.Doubted, WholeIntegers: true, LooseDates: true, EmptyIsZero: true},
	DateParts: types.DateParts{Takers: []types.PartTakers{{
		Functions: "dateadd datediff datediff_big datepart datename datetrunc date_bucket",
		Parts: `year yy yyyy quarter qq q month mm m dayofyear dy y day dd d week wk ww weekday dw w hour hh minute mi n second ss s
			millisecond ms microsecond mcs nanosecond ns tzoffset tz iso_week isowk isoww`,
	}}},
	Predicate: types.Of(types.Bool),
	Rules:     []string{rules},
}
