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
	if known, found := s.parsed.Load(written); found {
		return known.(Type)
	}
	written = strings.Clone(written) // It may be part of a whole file's text.
	parsed := s.FromSyntax(syntax.ParseType(written, s.Grammar))
	s.parsed.Store(written, parsed)
	return parsed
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
		return s.ArrayOf(element(0))
	case "map":
		return MapOf(element(0), element(1))
	case "struct", "row", "tuple", "object", "record", "union":
		fields := make([]Field, len(written.Elems))
		for i, field := range written.Elems {
			fields[i] = Field{field.Field.Name, element(i)}
		}
		if written.Name == "union" {
			return s.union(StructOf(fields))
		}
		return StructOf(fields)
	}
	return s.withParams(s.byName(written.Name), written.Params)
}

// union is the type that holds one of a struct's fields at a time.
func (s *System) union(members Type) Type {
	if !members.Complete() {
		return Type{}
	}
	return intern(shape{kind: Other, name: "UNION(" + members.spellFields(s) + ")", first: members})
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
	case kind == Timestamp && s.TimestampByPlaces != nil:
		return s.byName(s.TimestampByPlaces[min(max(first, 0), len(s.TimestampByPlaces)-1)])
	}
	return t
}

// ArrayOf is the engine's type for an array of some type.
func (s *System) ArrayOf(element Type) Type {
	if s.FlatArrays && element.Kind() == Array {
		return element
	}
	return ArrayOf(element)
}
