package types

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
	outcome := s.look(opCast, from, Operand{Type: to})
	if from.Type.Kind() == Array && to.Kind() == Array && from.Type != to && outcome.Verdict != No {
		outcome = s.look(opCast, Operand{Type: from.Type.Element()}, Operand{Type: to.Element()})
	}
	outcome.Type = to
	return outcome
}

// Common is the one type that CASE or COALESCE gives to two values.
func (s *System) Common(x, y Operand) Outcome { return s.merge(opChoice, x, y) }

// Union is Common for two columns of a set operation.
func (s *System) Union(x, y Operand) Outcome { return s.merge(opUnion, x, y) }

func (s *System) merge(operation string, x, y Operand) Outcome {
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
	case x.Type.Kind() == Array && y.Type.Kind() == Array:
		outcome = s.merge(operation, Operand{Type: x.Type.Element()}, Operand{Type: y.Type.Element()})
		outcome.Type = ArrayOf(outcome.Type)
	default:
		outcome.Verdict = Unsure
	}
	return outcome
}

// Resolve applies an operator, given by its symbol or its word in lower case. For one that takes a single
// operand, y is the zero value.
func (s *System) Resolve(operator string, x, y Operand) Outcome {
	x, y = s.adapted(x, y.Type), s.adapted(y, x.Type)
	return s.refined(operator, x, y, s.look(operator, x, y))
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
