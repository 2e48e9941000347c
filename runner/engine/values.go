package engine

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Column is a name, as the engine stores it, and a type in the engine's spelling. SQLite may give no type.
type Column struct{ Name, Type string }

// Number is an exact number that is no int64, in plain digits.
type Number = json.Number

// Class is a family of types that every engine has.
type Class uint8

// The classes. Other is any type outside them, such as a list or an interval.
const (
	Other Class = iota
	Text
	Boolean
	Integer
	Float
	Decimal
	Date
	Time
	Timestamp
	TimestampTZ
	Binary
)

var classes = func() map[string]Class {
	byName := map[string]Class{}
	for class, names := range map[Class]string{
		Text:        "text,varchar,character varying,char,character,bpchar,string,name,nvarchar,clob",
		Boolean:     "boolean,bool",
		Integer:     "int,integer,bigint,smallint,tinyint,int2,int4,int8,utinyint,usmallint,uinteger",
		Float:       "float,double,double precision,real,float4,float8",
		Decimal:     "decimal,numeric,hugeint,uhugeint,ubigint",
		Date:        "date",
		Time:        "time,time without time zone",
		Timestamp:   "timestamp,datetime,timestamp without time zone,timestamp_s,timestamp_ms,timestamp_ns",
		TimestampTZ: "timestamptz,timestamp with time zone",
		Binary:      "blob,bytea,varbinary",
	} {
		for name := range strings.SplitSeq(names, ",") {
			byName[name] = class
		}
	}
	return byName
}()

// ClassOf gives the class of any engine's type.
func ClassOf(typeName string) Class {
	name, rest, _ := strings.Cut(strings.ToLower(typeName), "(")
	_, suffix, _ := strings.Cut(rest, ")")
	return classes[strings.TrimSpace(name)+suffix]
}

// TypeName is the engine's widest ordinary type of a class. Other is kept as text.
func (t *Traits) TypeName(class Class) string {
	if class == Other {
		class = Text
	}
	return t.Types[class]
}

// Translate names the type of this engine that holds the values of another engine's type.
func (t *Traits) Translate(typeName string) string {
	class := ClassOf(typeName)
	if _, size, sized := strings.Cut(typeName, "("); class == Decimal && sized {
		return "decimal(" + size
	}
	if class == Decimal && strings.HasSuffix(strings.ToLower(typeName), "int") {
		return "decimal(38,0)"
	}
	return t.TypeName(class)
}

var timeLayouts = map[Class]string{
	Date: time.DateOnly, Time: "15:04:05.999999", Timestamp: "2006-01-02 15:04:05.999999", TimestampTZ: "2006-01-02 15:04:05.999999-07:00",
}

// Format writes a value of a column of some class as text that every engine reads back. Null is "".
func Format(value any, class Class) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case Number:
		return string(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		if math.IsInf(value, 0) {
			return strings.TrimPrefix(fmt.Sprint(value), "+") + "inity"
		}
		if size := math.Abs(value); size >= 1e-4 && size < 1e15 {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
		return strconv.FormatFloat(value, 'g', -1, 64)
	case []byte:
		return hex.EncodeToString(value)
	case time.Time:
		if timeLayouts[class] == "" {
			class = Timestamp
		}
		return value.UTC().Format(timeLayouts[class])
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(encoded)
}

// Literal writes a value as SQL. A time.Time becomes a timestamp in UTC; for another class, use LiteralAs.
func (t *Traits) Literal(value any) string { return t.LiteralAs(value, Other) }

// LiteralAs writes a value that is to be compared with, or stored in, a column of some class.
func (t *Traits) LiteralAs(value any, class Class) string {
	text := Format(value, class)
	switch value := value.(type) {
	case nil:
		return "null"
	case bool, int, int64, Number:
		return parenthesizeNegative(text)
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Sprintf("cast('%s' as %s)", text, t.TypeName(Float))
		}
		return parenthesizeNegative(text)
	case []byte:
		return fmt.Sprintf(t.BinaryLiteral, text)
	case time.Time:
		if timeLayouts[class] == "" {
			class = Timestamp
		}
	}
	if !t.Untyped && timeLayouts[class] != "" {
		return fmt.Sprintf("cast(%s as %s)", t.Dialect.QuoteString(text), t.TypeName(class))
	}
	return t.Dialect.QuoteString(text)
}

// Cast converts an expression to a type. An untyped engine converts on storing, and its casts would mangle times.
func (t *Traits) Cast(expression, typeName string) string {
	if t.Untyped {
		return expression
	}
	return "cast(" + expression + " as " + typeName + ")"
}

// Instant makes a date or timestamp, or a literal of one, comparable with any other, however each is spelled.
func (t *Traits) Instant(expression string) string {
	if t.Untyped {
		return "strftime('%Y-%m-%d %H:%M:%f', " + expression + ")"
	}
	return expression
}

// parenthesizeNegative keeps a minus sign from joining one before it into a comment.
func parenthesizeNegative(number string) string {
	if strings.HasPrefix(number, "-") {
		return "(" + number + ")"
	}
	return number
}
