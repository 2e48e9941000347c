package snowflake

import "runnel/analysis/sql/types"

// No engine checks these rules. They refuse only the pairs that the manual's table of conversions leaves out in both directions.
const rules = `
moments = timestamps TIMESTAMP_LTZ
scalars = bool numbers text 'text' date time moments
documents = variant array map struct
[= <> < <= > >= between in in_query choice union]
date time ~ bool numbers -> refused
date ~ time -> refused
moments ~ bool floats -> refused
bytes ~ bool numbers date time moments -> refused
[choice union]
numbers, numbers -> wider
date ~ moments -> right
text 'text', text 'text' -> text
numbers date ~ 'text' -> left
[cast]
date time moments, bool numbers bytes -> refused
bool floats, date time moments bytes -> refused
time, date moments -> refused
date, time -> refused
[argument]
scalars variant, text -> accepted
text 'text' variant, scalars -> accepted
numbers, numbers bool variant -> accepted
date moments, date moments -> accepted
moments, time -> accepted
date time moments, bool numbers -> refused
bool floats, date time moments -> refused
[+ - * / %]
numbers, numbers -> wider
[* / %]
date time moments ~ numbers date time moments -> refused
[+]
date time moments, date time moments -> refused
date ~ decimal -> date
moments ~ interval -> left
[-]
date, decimal -> date
date, date -> decimal
moments, interval -> left
[negate]
numbers -> left
[||]
unknown scalars, scalars -> text
scalars, unknown -> text
[index]
unknown documents, unknown numbers text 'text' -> variant
[member path]
unknown documents -> variant
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):   "boolean",
		types.DecimalOf(38, 0): "number,decimal,numeric,dec,int,integer,bigint,smallint,tinyint,byteint",
		types.Of(types.Double): "float,float4,float8,double,double precision,real",
		types.Of(types.Text): `varchar,text,string,char,character,char varying,character varying,nchar,nchar varying,nvarchar,nvarchar2,
			varchar2`,
		types.Of(types.Bytes):        "binary,varbinary",
		types.Of(types.Date):         "date",
		types.Of(types.Time):         "time",
		types.Of(types.Timestamp):    "timestamp,datetime,timestamp_ntz,timestampntz,timestamp without time zone",
		types.Of(types.TimestampTZ):  "timestamp_tz,timestamptz,timestamp with time zone",
		types.Named("TIMESTAMP_LTZ"): "timestamp_ltz,timestampltz,timestamp with local time zone",
		types.Of(types.Interval):     "interval",
		types.Of(types.UUID):         "uuid",
		types.Of(types.Variant):      "variant",
		types.Named("GEOGRAPHY"):     "geography",
		types.Named("GEOMETRY"):      "geometry",
		{}:                           "array,map,object,vector,file,decfloat",
	},
	UserTypes: true,
	Spellings: map[types.Kind]string{
		types.Decimal: "NUMBER", types.Double: "FLOAT", types.Bytes: "BINARY", types.Timestamp: "TIMESTAMP_NTZ",
		types.TimestampTZ: "TIMESTAMP_TZ", types.Struct: "OBJECT",
	},
	BoundedText:     "VARCHAR(%d)",
	SkipsUnusedCTEs: true,
	MostDigits:      types.MaxDigits,
	Literals:        types.Literals{Huge: types.Decimal, Fraction: types.Decimal, Boolean: types.Bool, Bytes: types.Bytes},
	Strings:         types.Strings{Bad: types.Doubted},
	DateParts: types.DateParts{
		Takers: []types.PartTakers{
			{Functions: "extract date_part date_trunc dateadd datediff timeadd timediff timestampadd timestampdiff", Parts: dateParts},
			{Functions: "last_day", Position: 1, Parts: dateParts},
		},
		Units: dateParts,
	},
	Predicate: types.Of(types.Bool),
	Rules:     []string{rules},
}

const dateParts = `year years y yy yyy yyyy yr yrs yearofweek yearofweekiso quarter quarters q qtr qtrs month months mm mon mons
	week weeks w wk weekofyear woy wy weekiso week_iso isoweek weekofyeariso weekofyear_iso day days d dd dayofmonth
	dayofweek weekday dow dw dayofweekiso dayofweek_iso weekday_iso dow_iso dw_iso dayofyear yearday doy dy
	hour hours h hh hr hrs minute minutes m mi min mins second seconds s sec secs
	millisecond milliseconds ms msec microsecond microseconds us usec nanosecond nanoseconds ns nsec nanosec nsecond nanosecs nseconds
	epoch epoch_second epoch_seconds epoch_millisecond epoch_milliseconds epoch_microsecond epoch_microseconds
	epoch_nanosecond epoch_nanoseconds timezone_hour tzh timezone_minute tzm`
