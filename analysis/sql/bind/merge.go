package bind

import (
	"slices"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// clash is two values that have no type in common. later is the position of the second.
type clash struct {
	outcome        types.Outcome
	earlier, later int
}

// merged brings values to one type, for types.OpChoice or types.OpUnion. The clash has no verdict if there is none.
func (b *binder) merged(operation string, values []value) (value, clash) {
	all, decider := value{literal: nullLiteral}, 0
	hasUnknown := slices.ContainsFunc(values, value.isUnknown)
	for turn := range lastTurn + 1 {
		for i, v := range values {
			if v.isUnknown() || b.turnOf(v) != turn {
				continue
			}
			if all.literal == nullLiteral {
				all, decider = v, i
				continue
			}
			outcome := b.Dialect.Types.Merge(operation, all.operand(), v.operand())
			if outcome.Verdict == types.No && !b.meetAsText(operation, all, v, values) {
				return value{}, clash{outcome, min(decider, i), max(decider, i)}
			}
			if !outcome.Type.Known() {
				return value{}, clash{}
			}
			if outcome.Type != all.typ {
				decider = i
			}
			all = mergedValue(all, v, outcome.Type)
		}
	}
	if hasUnknown {
		return value{}, clash{}
	}
	if len(values) > 1 && values[0].literal == nullLiteral && all.literal != nullLiteral {
		all.typ = b.Dialect.Types.Merge(operation, all.operand(), values[0].operand()).Type
	}
	all.basis, all.node = mergedBasis(values), nil
	return all.settled(), clash{}
}

const lastTurn = 2

// turnOf says when a value is merged. Constants come late, since they take the type that the others have settled on.
func (b *binder) turnOf(v value) int {
	switch {
	case v.literal == types.StringLiteral:
		return lastTurn
	case v.literal == types.NumberLiteral && b.Dialect.Types.Literals.NumbersWait:
		return 1
	}
	return 0
}

// mergedBasis is basisOf, but the result has no value only if none of them has.
func mergedBasis(values []value) types.Basis {
	basis, nulls := basisOf(values)&^types.OnlyNull, 0
	for _, v := range values {
		if v.literal == nullLiteral || v.basis&types.OnlyNull != 0 {
			nulls++
		}
	}
	switch nulls {
	case 0:
		return basis
	case len(values):
		return basis | types.OnlyNull
	}
	return basis | types.OftenNull
}

func mergedValue(x, y value, common types.Type) value {
	switch {
	case y.literal == nullLiteral:
		x.typ = common
		return x
	case x.literal == types.StringLiteral && y.literal == types.StringLiteral:
		return x
	case x.literal == types.ArrayLiteral && y.literal == types.ArrayLiteral:
		return value{typ: common, literal: x.literal}
	}
	return value{typ: common}
}

// meetAsText reports whether two values that clash may still both become text, for the sake of a third one.
func (b *binder) meetAsText(operation string, x, y value, all []value) bool {
	const pair = 2
	mayBeText := func(v value) bool { return v.isUnknown() || v.typ.Kind() == types.Text }
	if len(all) <= pair || !slices.ContainsFunc(all, mayBeText) {
		return false
	}
	text := types.Operand{Type: types.Of(types.Text)}
	system := b.Dialect.Types
	return system.Resolve(operation, x.operand(), text).Verdict != types.No && system.Resolve(operation, y.operand(), text).Verdict != types.No
}

// common is the value of a choice among several, as in CASE or COALESCE. It reports those that can't be of one type.
// what is the construct, as a message names it.
func (b *binder) common(what string, values []value) value {
	result, found := b.merged(types.OpChoice, values)
	if found.outcome.Verdict == types.No {
		b.reportClash(what, found.outcome, values[found.earlier], values[found.later])
	}
	b.conditional++
	for _, v := range values {
		b.checkString(v, result, false)
	}
	b.conditional--
	return result
}

func (b *binder) reportClash(what string, outcome types.Outcome, x, y value) {
	if b.worthReporting(outcome, x, y) {
		message := "The values of " + what + " have no common type: " + b.withType(x) + " and " + b.withType(y)
		b.reportMismatch(outcome, y.node.Extent(), message, castOneSide, x, y)
	}
}

// unifyAll is common with no reports.
func (b *binder) unifyAll(values []value) value {
	result, _ := b.merged(types.OpChoice, values)
	return result
}

// unify is unifyAll for two values.
func (b *binder) unify(x, y value) value { return b.unifyAll([]value{x, y}) }

// united is the value of a column of a set operation, whose arms have these columns. It reports those that can't be
// of one type, unless their places in the arms are in doubt.
func (b *binder) united(parts []part) value {
	first := len(b.arguments)
	for _, p := range parts {
		b.arguments = append(b.arguments, b.asArm(p.value))
	}
	values := b.arguments[first:]
	defer b.dropOperands(values)
	result, found := b.merged(types.OpUnion, values)
	result.row = nil
	if found.outcome.Verdict == types.No {
		b.reportArms(found.outcome, parts[found.earlier], parts[found.later])
	}
	for _, v := range values {
		if parts[len(parts)-1].span.Len() > 0 {
			b.checkString(v, result, false)
		}
	}
	return result
}

// asArm is a value as a set operation sees it.
func (b *binder) asArm(v value) value {
	if v.literal == types.NumberLiteral && !b.Dialect.Types.Literals.NumbersWait {
		return v.settled()
	}
	return v
}

func (b *binder) choice(choice *syntax.Case, s *scope) value {
	operand := b.expr(choice.Operand, s)
	first := len(b.arguments)
	outer := b.conditional
	for i, when := range choice.When {
		if test := b.expr(when, s); choice.Operand == nil {
			b.checkCondition(types.OpWhen, "when", test)
		} else {
			b.compare(b.caseTest(), when, operand, test, nil)
		}
		b.conditional = outer + 1 // Only the first test is computed for every row.
		b.pushOperand(choice.Then[i], s)
	}
	if choice.Else != nil {
		b.pushOperand(choice.Else, s)
	}
	b.conditional = outer
	branches := b.arguments[first:]
	defer b.dropOperands(branches)
	result := b.common("CASE", branches)
	if choice.Else == nil && result.typ.Known() {
		result.typ = b.Dialect.Types.Common(result.operand(), types.Operand{Literal: types.Null}).Type
		result.basis |= types.OftenNull
	}
	return result
}

func (b *binder) caseTest() string {
	if b.Dialect.Types.HasRules(types.OpCaseTest) {
		return types.OpCaseTest
	}
	return "="
}
