package types

import (
	"cmp"
	"slices"
)

// Coerce says whether a function's parameter of some type takes a value with no cast. An array, a map or a struct
// whose parts are unknown takes any of its kind.
func (s *System) Coerce(from Operand, to Type) Verdict {
	from = s.adapted(from, to)
	switch {
	case from.Literal == Null:
		return Yes
	case !from.Type.Known() || !to.Known():
		return Unsure
	case from.Type == to, from.Type.Kind() == to.Kind() && to.Family() != Nested && to.Kind() != Other:
		return Yes
	case from.Literal == ArrayLiteral && s.Literals.ArraysAdapt && to.Element().Known():
		return Unsure
	case from.Type.Kind() == Array && to.Kind() == Array && to.Element().Known():
		return s.Coerce(Operand{Type: from.Type.Element()}, to.Element())
	case from.Type.Kind() == to.Kind() && to == Of(to.Kind()):
		return Yes
	case from.Type.Kind() == to.Kind():
		return Unsure
	}
	return s.look(opArgument, from, Operand{Type: to}).Verdict
}

// Cast says whether CAST turns a value into some type.
func (s *System) Cast(from Operand, to Type) Outcome {
	if from.Literal == Null {
		return Outcome{Verdict: Yes, Type: to}
	}
	outcome := s.look(opCast, from, Operand{Type: to})
	if from.Type.Kind() == Array && to.Kind() == Array && from.Type != to && outcome.Verdict != No {
		outcome = s.look(opCast, Operand{Type: from.Type.Element()}, Operand{Type: to.Element()})
	}
	outcome.Type = to
	return outcome
}

// Common is the one type that CASE or COALESCE gives to two values.
func (s *System) Common(x, y Operand) Outcome { return s.Merge(OpChoice, x, y) }

// Merge brings two values to one type, for OpChoice or OpUnion.
func (s *System) Merge(operation string, x, y Operand) Outcome {
	x, y = s.adapted(x, y.Type), s.adapted(y, x.Type)
	var outcome Outcome
	switch {
	case x.Literal == Null:
		outcome = Outcome{Verdict: Yes, Type: y.Type}
	case y.Literal == Null, x.Type == y.Type && x.Type.Known():
		outcome = Outcome{Verdict: Yes, Type: x.Type}
	default:
		outcome = s.withParts(operation, x, y, s.look(operation, x, y))
	}
	return s.refined(operation, x, y, outcome)
}

// withParts completes the outcome of merging two nested types.
func (s *System) withParts(operation string, x, y Operand, outcome Outcome) Outcome {
	if outcome.Type.Family() != Nested {
		return outcome
	}
	switch {
	case x.Literal == StringLiteral:
		outcome.Type = y.Type
	case y.Literal == StringLiteral:
		outcome.Type = x.Type
	case x.Type.Kind() != y.Type.Kind() || s.Literals.ArraysAdapt && (x.Literal == ArrayLiteral || y.Literal == ArrayLiteral):
		outcome.Verdict = Unsure
	case x.Type.Kind() == Array:
		outcome = s.mergeParts(operation, x.Type.Element(), y.Type.Element())
		outcome.Type = ArrayOf(outcome.Type)
	case x.Type.Kind() == Map:
		keys, values := s.mergeParts(operation, x.Type.Key(), y.Type.Key()), s.mergeParts(operation, x.Type.Element(), y.Type.Element())
		outcome = Outcome{Type: MapOf(keys.Type, values.Type)}
	default:
		outcome = Outcome{Type: s.mergeFields(operation, x.Type, y.Type)}
	}
	return outcome
}

func (s *System) mergeParts(operation string, x, y Type) Outcome {
	return s.Merge(operation, Operand{Type: x}, Operand{Type: y})
}

// mergeFields knows the fields only of structs that name the same ones in the same order: engines differ on the rest.
func (s *System) mergeFields(operation string, x, y Type) Type {
	fields, others := slices.Collect(x.Fields()), slices.Collect(y.Fields())
	if !slices.EqualFunc(fields, others, func(a, b Field) bool { return a.Name == b.Name }) {
		return Of(Struct)
	}
	for i := range fields {
		fields[i].Type = s.mergeParts(operation, fields[i].Type, others[i].Type).Type
	}
	return StructOf(fields)
}

// Resolve applies an operator, given by its symbol or its word in lower case. For one that takes a single
// operand, y is the zero value.
func (s *System) Resolve(operator string, x, y Operand) Outcome {
	x, y = s.adapted(x, y.Type), s.adapted(y, x.Type)
	outcome := s.look(operator, x, y)
	if outcome.Verdict == No && (x.Literal == Null || y.Literal == Null) {
		return Outcome{} // It may have passed through a column or a function, which would have given it a type.
	}
	if outcome.Type.Family() == Nested {
		outcome.Type = s.joined(x, y, outcome.Type)
	}
	return s.refined(operator, x, y, outcome)
}

// Compare is Resolve for an operator that compares, which looks inside two arrays too.
func (s *System) Compare(operator string, x, y Operand) Outcome {
	outcome := s.Resolve(operator, x, y)
	areArrays := x.Type.Kind() == Array && y.Type.Kind() == Array
	if outcome.Verdict == No || !areArrays || x.Literal == ArrayLiteral || y.Literal == ArrayLiteral {
		return outcome
	}
	if inside := s.Compare(operator, Operand{Type: x.Type.Element()}, Operand{Type: y.Type.Element()}); inside.Verdict == No {
		return inside
	}
	return outcome
}

// joined gives its parts to the nested type that an operator makes: that of two such values, or of the one.
func (s *System) joined(x, y Operand, result Type) Type {
	isLike := func(operand Operand) bool { return operand.Type.Kind() == result.Kind() }
	switch {
	case isLike(x) && isLike(y):
		return cmp.Or(s.Common(x, y).Type, result)
	case isLike(x) && y.Literal == Null:
		return x.Type
	}
	return result
}

// adapted gives a number the type that it takes beside another value.
func (s *System) adapted(x Operand, beside Type) Operand {
	if x.Literal == NumberLiteral && s.Adapt != nil {
		x.Type = s.Adapt(x, beside)
	}
	return x
}

func (s *System) refined(operation string, x, y Operand, outcome Outcome) Outcome {
	if s.Refine != nil && outcome.Type.Known() {
		outcome.Type = s.Refine(operation, x, y, outcome.Type)
	}
	return outcome
}
