package redshift

import "runnel/analysis/sql/types"

// No engine checks these rules. Redshift compares much as text, so they refuse little: the manual says that the values
// of CASE and of a set operation must be of compatible types, and that VARBYTE converts to nothing by itself.
const rules = `
moments = date timestamps
scalars = bool numbers text 'text' moments times
[choice union]
numbers, numbers -> wider
real ~ integers decimal -> accepted
moments, moments -> wider
text 'text', text 'text' -> text
numbers bool ~ moments times -> refused
bytes ~ bool numbers moments times -> refused
[argument]
numbers, numbers text -> accepted
text 'text', scalars -> accepted
moments, moments text -> accepted
bytes, bool numbers moments times -> refused
[+ - * / %]
numbers, numbers -> wider
real ~ integers decimal -> accepted
[* /]
interval, numbers -> interval
[*]
numbers, interval -> interval
[+]
date ~ integers -> date
date timestamp ~ interval -> timestamp
timestamptz interval ~ interval -> left
[-]
date, integers -> date
date timestamp, interval -> timestamp
timestamptz interval, interval -> left
moments, moments -> interval
date, date -> integer
[negate]
numbers interval -> left
[||]
unknown scalars, scalars -> text
scalars, unknown -> text
[at_time_zone]
timestamp, unknown text 'text' -> timestamptz
timestamptz, unknown text 'text' -> timestamp
[index]
variant, unknown numbers -> variant
[member]
variant -> left
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):     "boolean,bool",
		types.Of(types.SmallInt): "smallint,int2",
		types.Of(types.Integer):  "integer,int,int4",
		types.Of(types.BigInt):   "bigint,int8",
		types.DecimalOf(18, 0):   "decimal,numeric,dec",
		types.Of(types.Real):     "real,float4",
		types.Of(types.Double):   "double precision,float8,float",
		types.Of(types.Text): `varchar,text,char,character,character varying,char varying,nchar,nvarchar,bpchar,
			national character,national character varying`,
		types.Of(types.Bytes):       "varbyte,varbinary,binary,binary varying",
		types.Of(types.Date):        "date",
		types.Of(types.Time):        "time,time without time zone",
		types.Of(types.TimeTZ):      "timetz,time with time zone",
		types.Of(types.Timestamp):   "timestamp,datetime,timestamp without time zone",
		types.Of(types.TimestampTZ): "timestamptz,timestamp with time zone",
		types.Of(types.Interval):    "interval",
		types.Of(types.Variant):     "super",
		types.Named("GEOGRAPHY"):    "geography",
		types.Named("GEOMETRY"):     "geometry",
		// The leader node also has the types of PostgreSQL's catalog.
		{}: "array,hllsketch,name,oid,regclass,regproc,regtype,bytea,bit,varbit,bit varying,int2vector,oidvector,aclitem,xid,abstime",
	},
	Spellings: map[types.Kind]string{
		types.TinyInt: "SMALLINT", types.Decimal: "NUMERIC", types.Real: "REAL", types.Double: "DOUBLE PRECISION",
		types.Bytes: "VARBYTE", types.Variant: "SUPER",
	},
	BoundedText: "VARCHAR(%d)",
	MostDigits:  types.MaxDigits,
	Literals: types.Literals{
		Integers: []types.Kind{types.Integer, types.BigInt}, Huge: types.Decimal, Fraction: types.Decimal, Boolean: types.Bool,
	},
	Strings: types.Strings{Bad: types.Doubted, OnlyInCasts: true},
	DateParts: types.DateParts{
		Takers: []types.PartTakers{
			{Functions: "extract date_part pgdate_part date_trunc dateadd datediff date_add date_diff", Parts: dateParts, Doubted: true},
		},
		Units: dateParts,
	},
	Predicate: types.Of(types.Bool),
	Rules:     []string{rules},
}

const dateParts = `millennium millennia mil mils century centuries c cent cents decade decades dec decs epoch year years y yr yrs
	quarter quarters qtr qtrs month months mon mons week weeks w day days d dayofweek dow dw weekday dayofyear doy dy yearday
	hour hours h hr hrs minute minutes m min mins second seconds s sec secs
	millisecond milliseconds ms msec msecs msecond mseconds millisec millisecs millisecon
	microsecond microseconds microsec microsecs usecond useconds us usec usecs timezone timezone_hour timezone_minute`
