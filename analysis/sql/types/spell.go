package types

import (
	"fmt"
	"strings"
)

// standardNames are DuckDB's, which are close to standard SQL.
var standardNames = [Other + 1]string{
	Bool: "BOOLEAN", TinyInt: "TINYINT", SmallInt: "SMALLINT", Integer: "INTEGER", BigInt: "BIGINT", HugeInt: "HUGEINT",
	UTinyInt: "UTINYINT", USmallInt: "USMALLINT", UInteger: "UINTEGER", UBigInt: "UBIGINT", UHugeInt: "UHUGEINT",
	Decimal: "DECIMAL", Real: "FLOAT", Double: "DOUBLE", Text: "VARCHAR", Bytes: "BLOB", Date: "DATE", Time: "TIME",
	TimeTZ: "TIME WITH TIME ZONE", Timestamp: "TIMESTAMP", TimestampTZ: "TIMESTAMP WITH TIME ZONE", Interval: "INTERVAL",
	UUID: "UUID", JSON: "JSON", Variant: "VARIANT", Array: "ARRAY", Map: "MAP", Struct: "STRUCT",
}

// String is the type in the standard names, and "" when it is unknown.
func (t Type) String() string { return t.Spell(Standard) }

// Spell is the type as an engine writes it, and "" when it is unknown.
// A nested type with an unknown part is written without its parts, as ARRAY.
func (t Type) Spell(system *System) string {
	s, how := t.shape(), system.Nesting
	name, found := system.Spellings[s.kind]
	if !found {
		name = standardNames[s.kind]
	}
	switch {
	case s.kind == Other:
		return s.name
	case s.precision > 0:
		return fmt.Sprintf("%s(%d,%d)", name, s.precision, s.scale)
	case s.length > 0 && system.BoundedText != "":
		return fmt.Sprintf(system.BoundedText, s.length)
	case !t.Complete():
		return name
	case s.kind == Array && how.Array != "":
		return fmt.Sprintf(how.Array, s.first.Spell(system))
	case s.kind == Map && how.Map != "":
		return fmt.Sprintf(how.Map, s.first.Spell(system), s.rest.Spell(system))
	case s.kind == Struct && how.Struct != "":
		return fmt.Sprintf(how.Struct, t.spellFields(system))
	}
	return name
}

func (t Type) spellFields(system *System) string {
	var parts []string
	for field := range t.Fields() {
		part := field.Type.Spell(system)
		if field.Name != "" {
			part = system.Grammar.Spell(field.Name) + system.Nesting.AfterField + " " + part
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
