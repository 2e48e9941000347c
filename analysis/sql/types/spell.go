package types

import (
	"fmt"
	"strings"

	"runnel/analysis/sql/dialect"
)

// standardNames are DuckDB's, which are close to standard SQL.
var standardNames = [Other + 1]string{
	Bool: "BOOLEAN", TinyInt: "TINYINT", SmallInt: "SMALLINT", Integer: "INTEGER", BigInt: "BIGINT", HugeInt: "HUGEINT",
	UTinyInt: "UTINYINT", USmallInt: "USMALLINT", UInteger: "UINTEGER", UBigInt: "UBIGINT", UHugeInt: "UHUGEINT",
	Decimal: "DECIMAL", Real: "FLOAT", Double: "DOUBLE", Text: "VARCHAR", Bytes: "BLOB", Date: "DATE", Time: "TIME",
	TimeTZ: "TIME WITH TIME ZONE", Timestamp: "TIMESTAMP", TimestampTZ: "TIMESTAMP WITH TIME ZONE", Interval: "INTERVAL",
	UUID: "UUID", JSON: "JSON", Variant: "VARIANT", Array: "ARRAY", Map: "MAP", Struct: "STRUCT",
}

// style is how an engine writes types, where that differs from the standard names.
type style struct {
	names map[Kind]string
	// array, mapping and structure are formats, or "" when the engine's type takes no parameters.
	array, mapping, structure string
	// afterField stands between a field's name and its type.
	afterField string
}

var standardStyle = &style{array: "%s[]", mapping: "MAP(%s, %s)", structure: "STRUCT(%s)"}

var styles = map[*dialect.Dialect]*style{
	dialect.SQLite: {names: map[Kind]string{BigInt: "INTEGER", Decimal: "NUMERIC", Real: "REAL", Double: "REAL", Text: "TEXT"}},
	dialect.Postgres: {array: "%s[]", names: map[Kind]string{
		TinyInt: "SMALLINT", HugeInt: "NUMERIC", Decimal: "NUMERIC", Real: "REAL", Double: "DOUBLE PRECISION", Text: "TEXT",
		Bytes: "BYTEA", Struct: "RECORD",
	}},
	dialect.Redshift: {names: map[Kind]string{
		TinyInt: "SMALLINT", Decimal: "NUMERIC", Real: "REAL", Double: "DOUBLE PRECISION", Bytes: "VARBYTE", Variant: "SUPER",
	}},
	dialect.Snowflake: {names: map[Kind]string{
		Decimal: "NUMBER", Double: "FLOAT", Bytes: "BINARY", Timestamp: "TIMESTAMP_NTZ", TimestampTZ: "TIMESTAMP_TZ", Struct: "OBJECT",
	}},
	dialect.BigQuery: {array: "ARRAY<%s>", structure: "STRUCT<%s>", names: map[Kind]string{
		Bool: "BOOL", Integer: "INT64", BigInt: "INT64", Decimal: "NUMERIC", Real: "FLOAT64", Double: "FLOAT64", Text: "STRING",
		Bytes: "BYTES", Timestamp: "DATETIME", TimestampTZ: "TIMESTAMP",
	}},
	dialect.Trino: {array: "ARRAY(%s)", mapping: "MAP(%s, %s)", structure: "ROW(%s)", names: map[Kind]string{
		Real: "REAL", Bytes: "VARBINARY", Struct: "ROW",
	}},
	dialect.Databricks: {array: "ARRAY<%s>", mapping: "MAP<%s, %s>", structure: "STRUCT<%s>", afterField: ":", names: map[Kind]string{
		Integer: "INT", Text: "STRING", Bytes: "BINARY", Timestamp: "TIMESTAMP_NTZ", TimestampTZ: "TIMESTAMP",
	}},
	dialect.ClickHouse: {array: "Array(%s)", mapping: "Map(%s, %s)", structure: "Tuple(%s)", names: map[Kind]string{
		Bool: "Bool", TinyInt: "Int8", SmallInt: "Int16", Integer: "Int32", BigInt: "Int64", HugeInt: "Int128", UTinyInt: "UInt8",
		USmallInt: "UInt16", UInteger: "UInt32", UBigInt: "UInt64", UHugeInt: "UInt128", Decimal: "Decimal", Real: "Float32",
		Double: "Float64", Text: "String", Date: "Date", Time: "Time", Timestamp: "DateTime", Interval: "Interval",
		Variant: "Dynamic", Array: "Array", Map: "Map", Struct: "Tuple",
	}},
}

// String is the type as DuckDB writes it, and "" when it is unknown.
func (t Type) String() string { return t.Spell(dialect.DuckDB) }

// Spell is the type as an engine writes it, and "" when it is unknown.
// A nested type with an unknown part is written without its parts, as ARRAY.
func (t Type) Spell(d *dialect.Dialect) string {
	how := styles[d]
	if how == nil {
		how = standardStyle
	}
	s := t.shape()
	name, found := how.names[s.kind]
	if !found {
		name = standardNames[s.kind]
	}
	switch {
	case s.kind == Other:
		return s.name
	case s.precision > 0:
		return fmt.Sprintf("%s(%d,%d)", name, s.precision, s.scale)
	case !t.Complete():
		return name
	case s.kind == Array && how.array != "":
		return fmt.Sprintf(how.array, s.first.Spell(d))
	case s.kind == Map && how.mapping != "":
		return fmt.Sprintf(how.mapping, s.first.Spell(d), s.rest.Spell(d))
	case s.kind == Struct && how.structure != "":
		return fmt.Sprintf(how.structure, t.spellFields(d, how.afterField))
	}
	return name
}

func (t Type) spellFields(d *dialect.Dialect, afterField string) string {
	var parts []string
	for field := range t.Fields() {
		part := field.Type.Spell(d)
		if field.Name != "" {
			part = d.Spell(field.Name) + afterField + " " + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// Complete reports whether the type and all the types inside it are known.
func (t Type) Complete() bool {
	switch s := t.shape(); s.kind {
	case Array:
		return s.first.Complete()
	case Map:
		return s.first.Complete() && s.rest.Complete()
	case Struct:
		return s.hasField && s.first.Complete() && (!s.rest.HasFields() || s.rest.Complete())
	}
	return t.Known()
}
