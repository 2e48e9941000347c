package postgres

import (
	_ "embed"
	"strings"

	"runnel/analysis/sql/types"
)

//go:embed rules.txt
var derivedRules string

const moreRules = `
[||]
unknown ~ 'text' -> text
unknown ~ text -> text?
[->>]
unknown, unknown integer text 'text' -> text
[#>]
json JSONB, unknown array 'text' -> left
[#>>]
unknown json JSONB, unknown array 'text' -> text
[||]
array ~ all -> array?
[argument]
all, struct -> refused
[group order partition]
json -> refused
[range]
text bool -> refused
`

var typeSystem = &types.System{
	Grammar: grammar,
	Names: map[types.Type]string{
		types.Of(types.Bool):     "boolean,bool",
		types.Of(types.SmallInt): "smallint,int2,smallserial",
		types.Of(types.Integer):  "integer,int,int4,serial",
		types.Of(types.BigInt):   "bigint,int8,bigserial",
		types.Of(types.Decimal):  "numeric,decimal,dec",
		types.Of(types.Real):     "real,float4",
		types.Of(types.Double):   "double precision,float8,float",
		types.Of(types.Text): `text,varchar,char,character,character varying,char varying,bpchar,nchar,nchar varying,
			national char,national character,national char varying,national character varying`,
		types.Of(types.Bytes):       "bytea",
		types.Of(types.Date):        "date",
		types.Of(types.Time):        "time,time without time zone",
		types.Of(types.TimeTZ):      "timetz,time with time zone",
		types.Of(types.Timestamp):   "timestamp,timestamp without time zone",
		types.Of(types.TimestampTZ): "timestamptz,timestamp with time zone",
		types.Of(types.Interval):    "interval",
		types.Of(types.UUID):        "uuid",
		types.Of(types.JSON):        "json",
		types.Named("JSONB"):        "jsonb",
		types.Named("INET"):         "inet",
		types.Named("GEOMETRY"):     "geometry",
		types.Named("GEOGRAPHY"):    "geography",
		// The last line has those of common extensions.
		{}: `array,record,unknown,void,aclitem,bit,bit varying,varbit,box,cid,cidr,circle,cstring,jsonpath,line,lseg,macaddr,macaddr8,
			money,name,oid,oidvector,int2vector,path,point,polygon,refcursor,tid,tsquery,tsvector,txid_snapshot,pg_snapshot,pg_lsn,xid,
			xid8,xml,daterange,int4range,int8range,numrange,tsrange,tstzrange,datemultirange,int4multirange,int8multirange,nummultirange,
			tsmultirange,tstzmultirange,regclass,regcollation,regconfig,regdictionary,regnamespace,regoper,regoperator,regproc,
			regprocedure,regrole,regtype,
			citext,hstore,ltree,lquery,ltxtquery,cube,earth,vector,halfvec,sparsevec,box2d,box3d,raster,spheroid,h3index,hll`,
	},
	UserTypes: true,
	Spellings: map[types.Kind]string{
		types.TinyInt: "SMALLINT", types.HugeInt: "NUMERIC", types.Decimal: "NUMERIC", types.Real: "REAL",
		types.Double: "DOUBLE PRECISION", types.Text: "TEXT", types.Bytes: "BYTEA", types.Struct: "RECORD",
	},
	Nesting:        types.Nesting{Array: "%s[]"},
	FloatTakesBits: true,
	FlatArrays:     true,
	BoundedText:    "VARCHAR(%d)",
	Literals: types.Literals{
		Integers: []types.Kind{types.Integer, types.BigInt}, Huge: types.Decimal, Fraction: types.Decimal, Exponent: types.Decimal,
		Boolean: types.Bool, NullColumn: types.Text,
	},
	Strings: types.Strings{Bad: types.RefusedAtOnce, WholeIntegers: true},
	DateParts: types.DateParts{
		Takers: []types.PartTakers{
			{Functions: "date_trunc", Parts: units + " quarter qtr"},
			{Functions: "extract date_part", Parts: units + ` quarter qtr dow isodow doy isoyear epoch julian jd j mm
				timezone timezone_h timezone_hour timezone_m timezone_minute`},
		},
		Units: units + " ago",
	},
	Predicate: types.Of(types.Bool),
	Rules:     []string{derivedRules, moreRules},
	Refine:    refine,
}

const units = `millennium millenniums millennia mil mils century centuries cent c decade decades dec decs year years yr yrs y
	month months mon mons week weeks w day days d hour hours hr hrs h minute minutes min mins m second seconds sec secs s
	millisecond milliseconds millisecon msecond mseconds msec msecs ms microsecond microseconds microsecon usecond useconds usec usecs us`

func refine(operation string, x, y types.Operand, result types.Type) types.Type {
	isDocument := func(operand types.Operand) bool {
		return operand.Literal == types.StringLiteral && strings.IndexAny(operand.Written, "{[") == 0
	}
	switch kind := result.Kind(); {
	case operation == "||" && (!x.Type.Known() && isDocument(y) || !y.Type.Known() && isDocument(x)):
		return types.Type{} // The other side may be JSONB or an array.
	case (kind == types.Decimal || kind == types.Text) && x.Type != y.Type:
		return types.Of(kind) // Digits and lengths last only where both sides have the same.
	}
	return result
}
