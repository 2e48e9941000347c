package databricks

import (
	_ "embed"

	"runnel/analysis/sql/types"
)

//go:embed rules.txt
var derivedRules string

const moreRules = `
[||]
unknown ~ 'text' text -> text
[div]
integers decimal, integers decimal -> bigint
[& | ^]
signed, signed -> wider
[path]
text variant -> left
[member]
bool numbers text bytes date timestamps interval -> refused
[logic]
text 'text' -> bool?
[+ -]
# Hours make a timestamp of a date, and days do not.
date, interval -> accepted
[+]
interval, date -> accepted
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):        "boolean",
		types.Of(types.TinyInt):     "tinyint,byte",
		types.Of(types.SmallInt):    "smallint,short",
		types.Of(types.Integer):     "int,integer",
		types.Of(types.BigInt):      "bigint,long",
		types.DecimalOf(10, 0):      "decimal,numeric,dec",
		types.Of(types.Real):        "float,real",
		types.Of(types.Double):      "double",
		types.Of(types.Text):        "string,varchar,char,character",
		types.Of(types.Bytes):       "binary",
		types.Of(types.Date):        "date",
		types.Of(types.Time):        "time,time without time zone",
		types.Of(types.Timestamp):   "timestamp_ntz,timestamp without time zone",
		types.Of(types.TimestampTZ): "timestamp,timestamp_ltz,timestamp with local time zone",
		types.Of(types.Interval):    "interval",
		types.Of(types.Variant):     "variant",
		types.Named("GEOMETRY"):     "geometry",
		types.Named("GEOGRAPHY"):    "geography",
		{}:                          "array,map,struct,object,void",
	},
	Spellings: map[types.Kind]string{
		types.Integer: "INT", types.Text: "STRING", types.Bytes: "BINARY", types.Timestamp: "TIMESTAMP_NTZ",
		types.TimestampTZ: "TIMESTAMP",
	},
	Nesting:    types.Nesting{Array: "ARRAY<%s>", Map: "MAP<%s, %s>", Struct: "STRUCT<%s>", AfterField: ":"},
	MostDigits: types.MaxDigits,
	NeedLength: "varchar char character",
	Literals: types.Literals{
		Integers: []types.Kind{types.Integer, types.BigInt}, Huge: types.Decimal, Fraction: types.Decimal, Exponent: types.Double,
		Boolean: types.Bool, Bytes: types.Bytes,
	},
	// With ANSI mode off, a string that can't be converted becomes NULL.
	Strings: types.Strings{Bad: types.Doubted, TypedAreChecked: true, YearFirst: true},
	DateParts: types.DateParts{
		Takers: []types.PartTakers{
			{Functions: "extract date_part datepart", Parts: `year years yr yrs y yearofweek quarter qtr month months mon mons week weeks w
				day days d dayofweek dow dayofweek_iso dow_iso doy hour hours hr hrs h minute minutes min mins m second seconds sec secs s`},
			{Functions: "dateadd date_add timestampadd", Arguments: 3, Parts: units + " dayofyear"},
			{Functions: "datediff date_diff timestampdiff timediff", Arguments: 3, Parts: units},
			{Functions: "date_trunc", Parts: units + " yyyy yy mm mon dd", Doubted: true},
		},
		Units: units + " years months weeks days hours minutes seconds milliseconds microseconds",
	},
	Predicate: types.Of(types.Bool),
	Rules:     []string{derivedRules, moreRules},
}

const units = "year quarter month week day hour minute second millisecond microsecond nanosecond"
