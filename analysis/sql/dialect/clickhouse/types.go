package clickhouse

import (
	_ "embed"

	"runnel/analysis/sql/types"
)

//go:embed rules.txt
var derivedRules string

const moreRules = `
[||]
unknown ~ 'text' text -> text
[member]
variant -> variant
bool numbers text 'text' date timestamps interval uuid -> refused
[choice]
# Older versions refuse these.
bool numbers ~ text 'text' date timestamps uuid nested -> variant
text 'text' uuid nested ~ date timestamps -> variant
text 'text' uuid ~ nested -> variant
text 'text' ~ uuid -> variant
bigint hugeint ubigint uhugeint decimal ~ floats -> variant
[condition when logic not]
variant -> refused
[extreme]
bool numbers ~ text 'text' date timestamps uuid nested -> refused
text 'text' uuid nested ~ date timestamps -> refused
text 'text' uuid ~ nested -> refused
text 'text' ~ uuid -> refused
bigint hugeint ~ floats -> refused
[case_test]
bool numbers date timestamps uuid ~ nested -> refused
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):      "bool,boolean",
		types.Of(types.TinyInt):   "int8,tinyint,byte,int1,tinyint signed,int1 signed",
		types.Of(types.SmallInt):  "int16,smallint,smallint signed",
		types.Of(types.Integer):   "int32,int,integer,mediumint,int signed,integer signed,mediumint signed",
		types.Of(types.BigInt):    "int64,bigint,signed,bigint signed",
		types.Of(types.HugeInt):   "int128",
		types.Of(types.UTinyInt):  "uint8,tinyint unsigned,int1 unsigned",
		types.Of(types.USmallInt): "uint16,year,smallint unsigned",
		types.Of(types.UInteger):  "uint32,int unsigned,integer unsigned,mediumint unsigned",
		types.Of(types.UBigInt):   "uint64,unsigned,bit,set,bigint unsigned",
		types.Of(types.UHugeInt):  "uint128",
		types.DecimalOf(10, 0):    "decimal,numeric,dec,fixed",
		types.Of(types.Real):      "float32,float,real,single",
		types.Of(types.Double):    "float64,double,double precision",
		types.Of(types.Text): `string,fixedstring,text,varchar,varchar2,char,character,char varying,character varying,nchar,nvarchar,
			nchar varying,national char,national character,national char varying,national character varying,clob,tinytext,mediumtext,
			longtext,blob,tinyblob,mediumblob,longblob,bytea,binary,varbinary,binary varying`,
		types.Of(types.Date):      "date,date32",
		types.Of(types.Time):      "time,time64",
		types.Of(types.Timestamp): "datetime,datetime32,datetime64,timestamp",
		types.Of(types.Interval): `intervalnanosecond,intervalmicrosecond,intervalmillisecond,intervalsecond,intervalminute,intervalhour,
			intervalday,intervalweek,intervalmonth,intervalquarter,intervalyear,interval`,
		types.Of(types.UUID):    "uuid",
		types.Of(types.JSON):    "json",
		types.Of(types.Variant): "dynamic,variant",
		types.Named("Int256"):   "int256",
		types.Named("UInt256"):  "uint256",
		{}: `array,map,tuple,nested,nullable,lowcardinality,nothing,object,aggregatefunction,simpleaggregatefunction,bfloat16,qbit,
			decimal32,decimal64,decimal128,decimal256,decimal512,int512,uint512,enum,enum8,enum16,ipv4,ipv6,inet4,inet6,
			geometry,point,multipoint,ring,linestring,multilinestring,polygon,multipolygon`,
	},
	Spellings: map[types.Kind]string{
		types.Bool: "Bool", types.TinyInt: "Int8", types.SmallInt: "Int16", types.Integer: "Int32",
		types.BigInt: "Int64", types.HugeInt: "Int128", types.UTinyInt: "UInt8", types.USmallInt: "UInt16",
		types.UInteger: "UInt32", types.UBigInt: "UInt64", types.UHugeInt: "UInt128", types.Decimal: "Decimal",
		types.Real: "Float32", types.Double: "Float64", types.Text: "String", types.Date: "Date",
		types.Time: "Time", types.Timestamp: "DateTime", types.Interval: "Interval", types.Variant: "Dynamic",
		types.Array: "Array", types.Map: "Map", types.Struct: "Tuple",
	},
	Nesting:         types.Nesting{Array: "Array(%s)", Map: "Map(%s, %s)", Struct: "Tuple(%s)"},
	Subcolumns:      "null size size0 keys values",
	SkipsUnusedCTEs: true,
	ExactNames: `String FixedString Float32 Float64 Int8 Int16 Int32 Int64 Int128 Int256 UInt8 UInt16 UInt32 UInt64 UInt128 UInt256
		UUID Dynamic Variant Array Map Tuple Nullable LowCardinality`,
	OnlyFromText: "fixedstring",
	Literals: types.Literals{
		// A number past 32 bits is signed or not by what stands beside it.
		Integers:         []types.Kind{types.UTinyInt, types.USmallInt, types.UInteger},
		NegativeIntegers: []types.Kind{types.TinyInt, types.SmallInt, types.Integer, types.BigInt},
		Fraction:         types.Double, Exponent: types.Double, Boolean: types.Bool, Folded: true,
	},
	Strings: types.Strings{Bad: types.FailsOnRows, WholeIntegers: true, LooseDates: true},
	DateParts: types.DateParts{Takers: []types.PartTakers{
		{Functions: "date_trunc datetrunc", Parts: units},
		{Functions: "date_diff datediff timestampdiff timestamp_diff age", Arguments: 3, Parts: units + unitsInOtherWords},
	}},
	Rules:  []string{derivedRules, moreRules},
	Refine: refine,
}

// refine knows that no array or map can be NULL. The versions that take a choice of the two make it a variant.
func refine(operation string, x, y types.Operand, result types.Type) types.Type {
	isCollection := result.Kind() == types.Array || result.Kind() == types.Map
	isMerge := operation == types.OpChoice || operation == types.OpUnion
	element := result.Element()
	switch {
	case isCollection && isMerge && x.Type != y.Type && y.Literal != types.Null && (!element.Known() || element.Kind() == types.Variant):
		return types.Type{} // With no common element, it may be a variant of the two.
	case !isCollection || x.Literal != types.Null && y.Literal != types.Null:
		return result
	case operation == types.OpChoice:
		return types.Of(types.Variant)
	}
	return types.Type{}
}

const (
	units             = "year quarter month week day hour minute second millisecond microsecond nanosecond"
	unitsInOtherWords = ` years yyyy yy quarters qq q months mm m weeks wk ww days dd d hours hh h minutes mi n seconds ss s
		milliseconds ms microseconds us u mcs nanoseconds ns sql_tsi_year sql_tsi_quarter sql_tsi_month sql_tsi_week sql_tsi_day
		sql_tsi_hour sql_tsi_minute sql_tsi_second sql_tsi_millisecond sql_tsi_microsecond sql_tsi_nanosecond`
)
