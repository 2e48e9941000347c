package trino

import (
	_ "embed"

	"runnel/analysis/sql/types"
)

//go:embed rules.txt
var derivedRules string

const moreRules = `
[||]
unknown ~ 'text' text -> text?
[at_time_zone]
timestamps, unknown text 'text' interval -> timestamptz
[cast]
# Dune's Trino has this cast.
bytes, text -> unsure
[member]
all -> refused
struct -> unsure
[||]
array ~ all -> array?
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):        "boolean",
		types.Of(types.TinyInt):     "tinyint",
		types.Of(types.SmallInt):    "smallint",
		types.Of(types.Integer):     "integer,int",
		types.Of(types.BigInt):      "bigint",
		types.DecimalOf(38, 0):      "decimal",
		types.Of(types.Real):        "real",
		types.Of(types.Double):      "double,double precision",
		types.Of(types.Text):        "varchar,char",
		types.Of(types.Bytes):       "varbinary",
		types.Of(types.Date):        "date",
		types.Of(types.Time):        "time,time without time zone",
		types.Of(types.TimeTZ):      "time with time zone",
		types.Of(types.Timestamp):   "timestamp,timestamp without time zone",
		types.Of(types.TimestampTZ): "timestamp with time zone",
		types.Of(types.Interval):    "interval",
		types.Of(types.UUID):        "uuid",
		types.Of(types.JSON):        "json",
		types.Of(types.Variant):     "variant",
		types.Named("GEOMETRY"):     "geometry",
		// Dune's Trino has these two.
		types.Named("UINT256"): "uint256",
		types.Named("INT256"):  "int256",
		{}: `array,map,row,number,unknown,ipaddress,ipprefix,hyperloglog,p4hyperloglog,qdigest,tdigest,setdigest,sphericalgeography,
			bingtile,kdbtree,objectid,color,json2016,jsonpath,joniregexp,re2jregexp,codepoints,model,regressor,classifier`,
	},
	Spellings: map[types.Kind]string{
		types.Real: "REAL", types.Bytes: "VARBINARY", types.Struct: "ROW",
	},
	Nesting:          types.Nesting{Array: "ARRAY(%s)", Map: "MAP(%s, %s)", Struct: "ROW(%s)"},
	BoundedText:      "VARCHAR(%d)",
	RefusesIndexZero: true,
	MostDigits:       types.MaxDigits,
	Literals: types.Literals{
		Integers: []types.Kind{types.Integer, types.BigInt}, Fraction: types.Decimal, Exponent: types.Double,
		Boolean: types.Bool, Bytes: types.Bytes,
	},
	Strings: types.Strings{Bad: types.FailsOnRows, WholeIntegers: true, YearFirst: true},
	DateParts: types.DateParts{Takers: []types.PartTakers{
		{Functions: "date_trunc date_add date_diff", Parts: units + " millisecond"},
		{Functions: "extract", Parts: units + " day_of_month day_of_week dow day_of_year doy year_of_week yow timezone_hour timezone_minute"},
	}, Misfits: []types.PartMisfit{{
		Functions: "extract date_trunc date_add date_diff", Kind: types.Date, Parts: "hour minute second millisecond",
		Instead: "A date has no time of day. Cast it to TIMESTAMP first.",
	}}},
	Predicate: types.Of(types.Bool),
	Rules:     []string{derivedRules, moreRules},
}

const units = "year quarter month week day hour minute second"
