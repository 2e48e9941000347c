// Package types describes the types of columns in one vocabulary for all engines.
package types

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unique"
)

// Type is a column's type. It is one word, and == compares two. The zero value is unknown.
type Type struct{ handle unique.Handle[shape] }

type shape struct {
	kind             Kind
	precision, scale uint8
	// length is the most characters that a Text holds, or 0 for any number.
	length int32
	// name is the name of an Other, or of a Struct's first field.
	name string
	// first and rest are an Array's element, a Map's key and value, or a Struct's first field and the Struct of the others.
	// A union's first is the Struct of its members.
	first, rest Type
	hasField    bool
	// size counts the types inside it.
	size int
}

// Kind is a type without its parameters.
type Kind uint8

// The kinds of type. Integers are in order of width, and so are floats.
const (
	Unknown Kind = iota
	Bool
	TinyInt
	SmallInt
	Integer
	BigInt
	HugeInt
	UTinyInt
	USmallInt
	UInteger
	UBigInt
	UHugeInt
	Decimal
	Real
	Double
	Text
	Bytes
	Date
	Time
	TimeTZ
	Timestamp
	TimestampTZ
	Interval
	UUID
	JSON
	// Variant holds a value of any type: VARIANT, SUPER or Dynamic.
	Variant
	Array
	Map
	Struct
	// Other is a type that only its engine has, known by name.
	Other
)

var plain = func() (types [Other + 1]Type) {
	for kind := Bool; kind < Other; kind++ {
		types[kind] = intern(shape{kind: kind})
	}
	return types
}()

// maxSize keeps a type short enough to print, though each step of a query may double it.
const maxSize = 4096

// intern leaves out the parts of a type that is too large.
func intern(s shape) Type {
	if s.size = s.first.shape().size + s.rest.shape().size + 1; s.size > maxSize {
		return intern(shape{kind: s.kind})
	}
	return Type{unique.Make(s)}
}

func (t Type) shape() shape {
	if !t.Known() {
		return shape{}
	}
	return t.handle.Value()
}

// Of is the type of a kind whose parameters, if it has any, aren't known.
func Of(kind Kind) Type { return plain[kind] }

// DecimalOf is the decimal with that many digits in all, and after the point.
func DecimalOf(precision, scale int) Type {
	if precision < 1 || precision > 255 || scale < 0 || scale > precision {
		return Of(Decimal)
	}
	return intern(shape{kind: Decimal, precision: uint8(precision), scale: uint8(scale)})
}

// TextOf is the text of at most that many characters.
func TextOf(length int) Type {
	if length < 1 || length > math.MaxInt32 {
		return Of(Text)
	}
	return intern(shape{kind: Text, length: int32(length)})
}

// Named is the Other of that name.
func Named(name string) Type { return intern(shape{kind: Other, name: name}) }

// ArrayOf is the array of a type, which may be unknown.
func ArrayOf(element Type) Type { return intern(shape{kind: Array, first: element}) }

// MapOf is the map between two types, which may be unknown.
func MapOf(key, value Type) Type { return intern(shape{kind: Map, first: key, rest: value}) }

// Field is a member of a struct. Its name may be empty.
type Field struct {
	Name string
	Type Type
}

// StructOf is the struct with exactly these fields. With none it is the struct whose fields aren't known.
func StructOf(fields []Field) Type {
	all := Of(Struct)
	for _, field := range slices.Backward(fields) {
		if all = intern(shape{kind: Struct, name: field.Name, first: field.Type, rest: all, hasField: true}); !all.HasFields() {
			break
		}
	}
	return all
}

// Known reports whether t is not the unknown type.
func (t Type) Known() bool { return t != Type{} }

// Equal is ==.
func (t Type) Equal(other Type) bool { return t == other }

// Kind is the type without its parameters.
func (t Type) Kind() Kind { return t.shape().kind }

// Digits are a decimal's precision and scale. The precision is 0 when it isn't known.
func (t Type) Digits() (precision, scale int) {
	s := t.shape()
	return int(s.precision), int(s.scale)
}

// Length is the most characters that a text holds, or 0 for any number.
func (t Type) Length() int { return int(t.shape().length) }

// Element is the type of an array's elements or a map's values.
func (t Type) Element() Type {
	switch s := t.shape(); s.kind {
	case Array:
		return s.first
	case Map:
		return s.rest
	}
	return Type{}
}

// Key is the type of a map's keys.
func (t Type) Key() Type {
	if s := t.shape(); s.kind == Map {
		return s.first
	}
	return Type{}
}

// HasFields reports whether t is a struct whose fields are known.
func (t Type) HasFields() bool { return t.shape().hasField }

// Fields lists a struct's fields.
func (t Type) Fields() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for s := t.shape(); s.hasField && yield(Field{s.name, s.first}); {
			s = s.rest.shape()
		}
	}
}

// Field finds a struct's field or a union's member by name, in any letter case.
func (t Type) Field(name string) (Type, bool) {
	if s := t.shape(); s.kind == Other {
		t = s.first
	}
	for field := range t.Fields() {
		if strings.EqualFold(field.Name, name) {
			return field.Type, true
		}
	}
	return Type{}, false
}

// IsInteger reports whether the kind is a signed or an unsigned integer.
func (k Kind) IsInteger() bool { return TinyInt <= k && k <= UHugeInt }

// IsFloat reports whether the kind is Real or Double.
func (k Kind) IsFloat() bool { return k == Real || k == Double }

// IsDecimal reports whether the type is an exact number that may have places after the point.
func (t Type) IsDecimal() bool {
	return t.Kind() == Decimal || t.shape().name == "BIGNUMERIC" && t.Kind() == Other
}

// IsNumber reports whether the type is any kind of number.
func (t Type) IsNumber() bool { return t.Family() == Numeric || t.IsDecimal() }

// HasDate reports whether the type is a date or any kind of timestamp.
func (t Type) HasDate() bool {
	s := t.shape()
	return s.kind == Date || s.kind == Timestamp || s.kind == TimestampTZ || s.kind == Other && strings.HasPrefix(s.name, "TIMESTAMP")
}

// Family groups the kinds that hold the same sort of value.
type Family uint8

// The families. Variants, JSON and the types of a single engine have none, as they may stand for anything.
const (
	NoFamily Family = iota
	Boolean
	Numeric
	Textual
	Binary
	Temporal
	Nested
)

// Family is the sort of value that the type holds.
func (t Type) Family() Family {
	switch kind := t.Kind(); {
	case kind == Bool:
		return Boolean
	case TinyInt <= kind && kind <= Double:
		return Numeric
	case kind == Text:
		return Textual
	case kind == Bytes:
		return Binary
	case Date <= kind && kind <= Interval:
		return Temporal
	case Array <= kind && kind <= Struct:
		return Nested
	}
	return NoFamily
}

// Differ reports whether two types are certainly not the same. It ignores precision, and whatever is unknown.
func Differ(a, b Type) bool {
	switch {
	case !a.Known() || !b.Known() || a.Kind() == Other || b.Kind() == Other:
		return false
	case a.Kind() != b.Kind():
		return true
	case a.HasFields() && b.HasFields():
		return !slices.EqualFunc(slices.Collect(a.Fields()), slices.Collect(b.Fields()), func(x, y Field) bool {
			namesAgree := x.Name == "" || y.Name == "" || strings.EqualFold(x.Name, y.Name)
			return namesAgree && !Differ(x.Type, y.Type)
		})
	}
	return Differ(a.Element(), b.Element()) || Differ(a.Key(), b.Key())
}
