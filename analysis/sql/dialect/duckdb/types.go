package duckdb

import (
	_ "embed"

	"runnel/analysis/sql/types"
)

//go:embed rules.txt
var derivedRules string

const moreRules = `
[argument]
'text', all -> accepted
numbers, BIGNUM -> accepted
[||]
unknown ~ text 'text' -> text
[->]
unknown, unknown integer text 'text' -> json
[->>]
unknown, integer text 'text' -> text
[** ^]
unknown ~ unknown numbers -> double
[member]
json variant -> left
bool numbers text bytes date times timestamps interval uuid array -> refused
[-> ->>]
json text 'text', array -> accepted
[index]
variant, integers text 'text' -> variant?
[&&]
array, array -> bool
[range]
text -> refused
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):      "boolean,bool,logical",
		types.Of(types.TinyInt):   "tinyint,int1",
		types.Of(types.SmallInt):  "smallint,int2,int16,short",
		types.Of(types.Integer):   "integer,int,int4,int32,signed,integral",
		types.Of(types.BigInt):    "bigint,int8,int64,long,oid",
		types.Of(types.HugeInt):   "hugeint,int128",
		types.Of(types.UTinyInt):  "utinyint,uint8",
		types.Of(types.USmallInt): "usmallint,uint16",
		types.Of(types.UInteger):  "uinteger,uint32",
		types.Of(types.UBigInt):   "ubigint,uint64",
		types.Of(types.UHugeInt):  "uhugeint,uint128",
		types.DecimalOf(18, 3):    "decimal,numeric,dec",
		types.Of(types.Real):      "float,real,float4",
		types.Of(types.Double):    "double,double precision,float8",
		types.Of(types.Text): `varchar,text,string,char,character,character varying,char varying,nvarchar,nchar,nchar varying,bpchar,
			national char,national character,national char varying,national character varying`,
		types.Of(types.Bytes):       "blob,bytea,binary,varbinary",
		types.Of(types.Date):        "date",
		types.Of(types.Time):        "time,time without time zone",
		types.Of(types.TimeTZ):      "timetz,time with time zone",
		types.Of(types.Timestamp):   "timestamp,datetime,timestamp without time zone,timestamp_us",
		types.Of(types.TimestampTZ): "timestamptz,timestamp with time zone",
		types.Of(types.Interval):    "interval",
		types.Of(types.UUID):        "uuid,guid",
		types.Of(types.JSON):        "json",
		types.Of(types.Variant):     "variant",
		types.Named("TIMESTAMP_S"):  "timestamp_s",
		types.Named("TIMESTAMP_MS"): "timestamp_ms",
		types.Named("TIMESTAMP_NS"): "timestamp_ns",
		types.Named("TIME_NS"):      "time_ns",
		types.Named("BIT"):          "bit,bitstring,bit varying",
		types.Named("BIGNUM"):       "bignum,varint",
		types.Named("GEOMETRY"):     "geometry",
		types.Named("INET"):         "inet",
		{}: `array,list,map,struct,row,tuple,union,enum,null,type,timestamptz_ns,parquet_variant,
			point_2d,point_3d,point_4d,linestring_2d,polygon_2d,box_2d,box_2df,wkb_blob`,
	},
	UserTypes:      true,
	Nesting:        types.StandardNesting,
	FloatTakesBits: true,
	TimestampByPlaces: []string{
		"timestamp_s", "timestamp_ms", "timestamp_ms", "timestamp_ms", "timestamp", "timestamp", "timestamp", "timestamp_ns",
	},
	SkipsUnusedCTEs: true,
	MostDigits:      types.MaxDigits,
	Literals: types.Literals{
		Integers: []types.Kind{types.Integer, types.BigInt, types.HugeInt}, Exponent: types.Double, ExactDigits: true, Boolean: types.Bool,
	},
	Strings: types.Strings{Bad: types.FailsOnRows, YearFirst: true},
	DateParts: types.DateParts{
		Takers: []types.PartTakers{{Functions: "extract date_part datepart date_trunc datetrunc date_diff datediff date_sub datesub", Parts: dateParts}},
		Units:  dateParts,
	},
	Predicate: types.Of(types.Bool),
	Rules:     []string{derivedRules, moreRules},
	Adapt:     adapt,
	Refine:    refine,
}

//nolint:misspell // DuckDB takes that spelling too.
const dateParts = `millennium millennia millenniums millenium mil mils century centuries cent c decade decades dec decs
	year years yr yrs y isoyear quarter quarters month months mon mons week weeks weekofyear w yearweek
	day days dayofmonth d dayofweek weekday dow isodow dayofyear doy hour hours hr hrs h minute minutes min mins m
	second seconds sec secs s millisecond milliseconds msecond mseconds msec msecs ms
	microsecond microseconds usecond useconds usec usecs us epoch era julian jd timezone timezone_hour timezone_minute`

// adapt gives a whole number the type of an integer beside it, if it fits.
func adapt(number types.Operand, beside types.Type) types.Type {
	if number.Type.Kind().IsInteger() && beside.Kind().IsInteger() && number.Fits(beside.Kind()) {
		return beside
	}
	return number.Type
}
