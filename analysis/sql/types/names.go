package types

import (
	"iter"
	"maps"
	"strings"
	"sync"
)

// HasName reports whether the engine itself has a type of that lower-case name.
func (s *System) HasName(name string) bool {
	_, found := s.names()[withoutUnits(name)]
	return found || s.AnyName
}

// AllNames lists the names of the engine's own types.
func (s *System) AllNames() iter.Seq[string] { return maps.Keys(s.names()) }

// Recased gives the one way to write a name, if the engine refuses the letter case that it is written in.
func (s *System) Recased(written string) (exact string, differs bool) {
	for exact := range strings.FieldsSeq(s.ExactNames) {
		if strings.EqualFold(exact, written) {
			return exact, exact != written
		}
	}
	return "", false
}

// IsSubcolumn reports whether a word may follow any value after a dot.
func (s *System) IsSubcolumn(word string) bool { return HasWord(s.Subcolumns, word) }

// Translate gives the engine's own name for what other engines call by a name, if it has such a type.
func (s *System) Translate(name string) (own string, found bool) {
	own = usualNames()[name].Spell(s)
	return own, own != "" && s.HasName(strings.ToLower(own))
}

// byName falls back on the usual meaning, since adapters translate some names in YAML.
func (s *System) byName(name string) Type {
	if t, found := s.names()[withoutUnits(name)]; found {
		return t
	}
	return usualNames()[withoutUnits(name)]
}

func withoutUnits(name string) string {
	if strings.HasPrefix(name, "interval ") {
		return "interval"
	}
	return name
}

func (s *System) names() map[string]Type {
	s.namesOnce.Do(func() { s.namesIndex = indexNames(s.Names) })
	return s.namesIndex
}

func indexNames(names map[Type]string) map[string]Type {
	index := map[string]Type{}
	for t, list := range names {
		for name := range strings.SplitSeq(list, ",") {
			index[strings.TrimSpace(name)] = t
		}
	}
	return index
}

var usualNames = sync.OnceValue(func() map[string]Type {
	return indexNames(map[Type]string{
		Of(Bool):      "boolean,bool",
		Of(TinyInt):   "tinyint",
		Of(SmallInt):  "smallint,int2,int16",
		Of(Integer):   "integer,int,int4,int32",
		Of(BigInt):    "bigint,int8,int64,long",
		Of(HugeInt):   "hugeint,int128",
		Of(UTinyInt):  "utinyint,uint8",
		Of(USmallInt): "usmallint,uint16",
		Of(UInteger):  "uinteger,uint32",
		Of(UBigInt):   "ubigint,uint64",
		Of(UHugeInt):  "uhugeint,uint128",
		Of(Decimal):   "decimal,numeric,dec,number",
		Of(Real):      "real,float4,float32",
		Of(Double):    "double,double precision,float8,float64,float",
		Of(Text):      "varchar,text,string,char,character,character varying,char varying,nvarchar,nchar,bpchar,varchar2,nvarchar2",
		Of(Bytes):     "blob,bytea,bytes,binary,varbinary,varbyte,binary varying",
		Of(Date):      "date", Of(Time): "time,time without time zone", Of(TimeTZ): "timetz,time with time zone",
		Of(Timestamp):   "timestamp,datetime,datetime2,timestamp without time zone,timestamp_ntz",
		Of(TimestampTZ): "timestamptz,timestamp with time zone,timestamp_tz",
		Of(Interval):    "interval", Of(UUID): "uuid", Of(JSON): "json", Of(Variant): "variant,super",
		Named("JSONB"): "jsonb", Named("BIGNUMERIC"): "bignumeric", Named("GEOGRAPHY"): "geography", Named("GEOMETRY"): "geometry",
		Named("TIMESTAMP_LTZ"): "timestamp_ltz", Named("Int256"): "int256", Named("UInt256"): "uint256",
	})
})
