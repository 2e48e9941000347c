package types

import (
	"strconv"
	"strings"

	"runnel/analysis/sql/syntax"
)

// Parse reads a type as an engine writes it. What it doesn't understand is unknown.
func (s *System) Parse(written string) Type {
	if written == "" {
		return Type{}
	}
	return s.FromSyntax(syntax.ParseType(written, s.Grammar))
}

// FromSyntax is the type that a cast names.
func (s *System) FromSyntax(written *syntax.Type) Type {
	if written == nil || written.Hole {
		return Type{}
	}
	element := func(i int) Type {
		if i < len(written.Elems) {
			return s.FromSyntax(written.Elems[i])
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
	return s.withParams(s.byName(written.Name), written.Params)
}

func (s *System) byName(name string) Type {
	if t, found := s.Names[name]; found {
		return t
	}
	if strings.HasPrefix(name, "interval ") {
		return Of(Interval)
	}
	return commonNames[name]
}

func (s *System) withParams(t Type, params []string) Type {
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
	case kind == Text && s.BoundedText != "":
		return TextOf(first)
	case kind.IsFloat() && s.FloatTakesBits:
		const bitsOfReal = 24
		if first <= bitsOfReal {
			return Of(Real)
		}
		return Of(Double)
	case kind == Timestamp && s.TimestampUnitsDiffer && (first < 4 || first > 6):
		return Type{}
	}
	return t
}

var commonNames = Names(map[Type]string{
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
	"UInt256", "Int256", "NAME")

// IntegerNames are the names that an engine with a single integer type takes for it.
const IntegerNames = "int,integer,bigint,smallint,tinyint,byteint"

// Names turns lists of names, with commas between them, into an index. The others are types known only by name.
func Names(names map[Type]string, others ...string) map[string]Type {
	types := map[string]Type{}
	for t, list := range names {
		for name := range strings.SplitSeq(list, ",") {
			types[name] = t
		}
	}
	for _, name := range others {
		types[strings.ToLower(name)] = Named(name)
	}
	return types
}
