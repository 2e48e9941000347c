package types

import (
	"strconv"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// Parse reads a type as an engine writes it. What it doesn't understand is unknown.
func Parse(d *dialect.Dialect, written string) Type {
	if written == "" {
		return Type{}
	}
	return FromSyntax(d, syntax.ParseType(written, d))
}

// FromSyntax is the type that a cast names.
func FromSyntax(d *dialect.Dialect, written *syntax.Type) Type {
	if written == nil || written.Hole {
		return Type{}
	}
	element := func(i int) Type {
		if i < len(written.Elems) {
			return FromSyntax(d, written.Elems[i])
		}
		return Type{}
	}
	switch written.Name {
	case "nullable", "lowcardinality":
		return element(0)
	case "array", "list":
		return ArrayOf(element(0))
	case "map":
		return MapOf(element(0), element(1))
	case "struct", "row", "tuple", "object", "record":
		fields := make([]Field, len(written.Elems))
		for i, field := range written.Elems {
			fields[i] = Field{field.Field.Name, element(i)}
		}
		return StructOf(fields)
	}
	return withParams(d, byName(d, written.Name), written.Params)
}

func byName(d *dialect.Dialect, name string) Type {
	if t, found := ownNames[d][name]; found {
		return t
	}
	if strings.HasPrefix(name, "interval ") {
		return Of(Interval)
	}
	return commonNames[name]
}

func withParams(d *dialect.Dialect, t Type, params []string) Type {
	if len(params) == 0 {
		return t
	}
	first, _ := strconv.Atoi(params[0])
	switch kind := t.Kind(); {
	case kind == Decimal && len(params) == 1:
		return DecimalOf(first, 0)
	case kind == Decimal:
		scale, _ := strconv.Atoi(params[1])
		return DecimalOf(first, scale)
	case kind.IsFloat() && (d == dialect.DuckDB || d == dialect.Postgres):
		const bitsOfReal = 24
		if first <= bitsOfReal {
			return Of(Real)
		}
		return Of(Double)
	case kind == Timestamp && d == dialect.DuckDB && (first < 4 || first > 6):
		return Type{} // seconds, milliseconds and nanoseconds are types of their own
	}
	return t
}

var commonNames = index(map[Type]string{
	Of(Bool):      "boolean,bool,logical",
	Of(TinyInt):   "tinyint,int1,byte",
	Of(SmallInt):  "smallint,int2,int16,short,smallserial",
	Of(Integer):   "integer,int,int4,int32,signed,serial",
	Of(BigInt):    "bigint,int8,int64,long,bigserial",
	Of(HugeInt):   "hugeint,int128",
	Of(UTinyInt):  "utinyint,uint8",
	Of(USmallInt): "usmallint,uint16",
	Of(UInteger):  "uinteger,uint32",
	Of(UBigInt):   "ubigint,uint64",
	Of(UHugeInt):  "uhugeint,uint128",
	Of(Decimal):   "decimal,numeric,dec,number",
	Of(Real):      "real,float4,float32",
	Of(Double):    "double,double precision,float8,float64,float",
	Of(Text): "varchar,text,string,char,character,character varying,char varying,nvarchar,nchar,bpchar,varchar2,nvarchar2," +
		"fixedstring,clob",
	Of(Bytes):       "blob,bytea,bytes,binary,varbinary,varbyte,binary varying",
	Of(Date):        "date,date32",
	Of(Time):        "time,time without time zone",
	Of(TimeTZ):      "timetz,time with time zone",
	Of(Timestamp):   "timestamp,datetime,timestamp without time zone,timestamp_ntz,timestampntz,datetime64,timestamp_us",
	Of(TimestampTZ): "timestamptz,timestamp with time zone,timestamp_tz",
	Of(Interval):    "interval",
	Of(UUID):        "uuid",
	Of(JSON):        "json",
	Of(Variant):     "variant,super,dynamic",
}, "GEOGRAPHY", "GEOMETRY", "JSONB", "INET", "BIGNUMERIC", "TIMESTAMP_LTZ", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS",
	"UInt256", "Int256")

const integerNames = "int,integer,bigint,smallint,tinyint,byteint"

// ownNames are the names that mean something else in one engine.
var ownNames = map[*dialect.Dialect]map[string]Type{
	dialect.DuckDB: index(map[Type]string{Of(Real): "float", DecimalOf(18, 3): "decimal,numeric,dec"}),
	dialect.SQLite: index(map[Type]string{Of(BigInt): integerNames, Of(Double): "real"}),
	dialect.Snowflake: index(map[Type]string{
		DecimalOf(38, 0): integerNames + ",number,decimal,numeric,dec", Of(Double): "real,float4",
	}),
	dialect.Redshift: index(map[Type]string{DecimalOf(18, 0): "decimal,numeric"}),
	dialect.BigQuery: index(map[Type]string{Of(BigInt): integerNames, Of(TimestampTZ): "timestamp"}),
	dialect.Trino:    index(map[Type]string{DecimalOf(38, 0): "decimal", Of(Real): "float"}),
	dialect.Databricks: index(map[Type]string{
		DecimalOf(10, 0): "decimal,numeric,dec", Of(Real): "float", Of(TimestampTZ): "timestamp,timestamp_ltz",
	}),
	dialect.ClickHouse: index(map[Type]string{Of(TinyInt): "int8", Of(Real): "float", Of(Text): "blob,bytea,binary,varbinary"}),
}

func index(names map[Type]string, others ...string) map[string]Type {
	types := map[string]Type{}
	for t, list := range names {
		for name := range strings.SplitSeq(list, ",") {
			types[name] = t
		}
	}
	for _, name := range others {
		types[strings.ToLower(name)] = intern(shape{kind: Other, name: name})
	}
	return types
}
