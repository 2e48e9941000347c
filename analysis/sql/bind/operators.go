package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// operatorValue gives an operator its type by the dialect's rules, and reports operands that they refuse.
func (b *binder) operatorValue(op *syntax.Op, args []value) value {
	first := args[0]
	switch op.Op {
	case "=", "<>", "<", "<=", ">", ">=", syntax.OpBetween:
		return b.comparison(op.Op, op, args)
	case syntax.OpDistinctFrom, "<=>":
		return b.comparison("=", op, args)
	case syntax.OpIn:
		return b.membership(op, args)
	case syntax.OpIs:
		// Some engines convert the operand as NOT does, and others compare it with the constant.
		isTruthTest := op.Word == "true" || op.Word == "false"
		if isTruthTest && b.Dialect.Types.Resolve("=", first.operand(), typed(types.Bool).operand()).Verdict == types.No {
			b.checkCondition(syntax.OpNot, "IS "+strings.ToUpper(op.Word), first)
		}
		return b.predicate(types.Type{})
	case syntax.OpAny:
		return quantified(first)
	case syntax.OpCollate, syntax.OpPrior:
		return first.settled()
	case syntax.OpSlice:
		return first.as(first.typ)
	case syntax.OpIndex:
		return b.element(op, args)
	case syntax.OpArray:
		return b.arrayLiteral(args)
	case syntax.OpMap:
		return b.mapLiteral(args)
	case syntax.OpAtTimeZone:
		return b.infix(types.OpAtTimeZone, op, args)
	case syntax.OpRow, syntax.OpUnknown, syntax.OpRollup, syntax.OpCube, syntax.OpGroupingSets:
		return value{}
	}
	if len(args) == 1 {
		return b.prefix(op, first)
	}
	result := b.infix(op.Op, op, args)
	if otherPredicates[op.Op] {
		return b.predicate(result.typ)
	}
	return result
}

var otherPredicates = map[string]bool{
	syntax.OpLike: true, syntax.OpOverlaps: true,
	"~": true, "~*": true, "!~": true, "!~*": true, "~~": true, "~~*": true, "!~~": true, "!~~*": true, "@>": true, "<@": true,
	"^@": true,
}

// predicate is the value of a test. byRule is the type that the dialect's rules gave it, if any.
func (b *binder) predicate(byRule types.Type) value {
	return value{typ: cmp.Or(b.Dialect.Types.Predicate, byRule)}
}

// infix applies an operator from left to right.
func (b *binder) infix(operation string, op *syntax.Op, args []value) value {
	left := args[0]
	for i, right := range args[1:] {
		outcome := b.Dialect.Types.Resolve(operation, left.operand(), right.operand())
		if b.worthReporting(outcome, left, right) {
			b.reportOperands(outcome, op, i+1, left, right)
		}
		if outcome.Type.Family() == types.Numeric && operation != "-" {
			b.checkStringBeside(left, right, types.Numeric)
		}
		if outcome.Type.HasDate() && (left.typ.Kind() == types.Interval || right.typ.Kind() == types.Interval) {
			b.checkString(left, value{typ: outcome.Type}, false)
		}
		result := value{typ: outcome.Type, basis: left.basis | right.basis}
		if outcome.Verdict == types.Unsure && (left.isUnknown() || right.isUnknown()) {
			result.basis |= types.Guessed
		}
		left = result
	}
	return left
}

func (b *binder) prefix(op *syntax.Op, operand value) value {
	switch {
	case op.Op == "-" && operand.literal == types.NumberLiteral && !operand.negative:
		return b.number(operand.constant, true)
	case op.Op == "-":
		outcome := b.Dialect.Types.Resolve(types.OpNegate, operand.operand(), types.Operand{})
		if b.worthReporting(outcome, operand) {
			b.reportMismatch(outcome, op.Span, "Can't negate "+b.withType(operand), "", operand)
		}
		return operand.as(outcome.Type)
	case op.Op == "+" && operand.typ.Family() == types.Numeric, op.Op == "~" && operand.typ.Kind().IsInteger():
		return operand.as(operand.typ)
	}
	return value{}
}

// comparison compares the first operand with each of the others.
func (b *binder) comparison(operation string, op *syntax.Op, args []value) value {
	if len(args) > 2 && operation != syntax.OpBetween && operation != syntax.OpIn {
		return b.predicate(types.Type{}) // a = b = c compares a comparison.
	}
	var result types.Type
	for _, other := range args[1:] {
		outcome := b.compare(operation, op, args[0], other, args)
		if result = outcome.Type; outcome.Verdict == types.No {
			break
		}
	}
	return b.predicate(result)
}

// compare checks two of the values that an operation brings to one type.
func (b *binder) compare(operation string, at syntax.Node, x, y value, all []value) types.Outcome {
	outcome := b.Dialect.Types.Compare(operation, x.operand(), y.operand())
	if b.worthReporting(outcome, x, y) && !b.meetAsText(operation, x, y, all) {
		message := "Can't compare " + b.withType(x) + " with " + b.withType(y)
		b.reportMismatch(outcome, at.Extent(), message, castOneSide, x, y)
	}
	// A list that has columns in it may be compared as text.
	isMixedList := operation == syntax.OpIn && slices.ContainsFunc(all[1:], func(v value) bool { return v.literal == types.NotLiteral })
	if outcome.Verdict != types.No && !isMixedList {
		b.checkStringBeside(x, y, types.NoFamily)
	}
	return outcome
}

func (b *binder) membership(op *syntax.Op, args []value) value {
	if len(args) != 2 {
		return b.comparison(syntax.OpIn, op, args)
	}
	// In some engines IN also looks inside one list or tuple, which the tree does not tell from a list of one.
	_, isQuery := op.Args[1].(*syntax.Query)
	family := args[1].typ.Family()
	if family == types.NoFamily || family == types.Nested && (b.names.InLooksInside || isQuery) || args[0].typ.Kind() == types.Struct {
		return b.predicate(types.Type{})
	}
	if isQuery {
		return b.comparison(types.OpInQuery, op, args)
	}
	return b.comparison(syntax.OpIn, op, args)
}

// quantified is the value that ANY or ALL compares with: an array's element, or a subquery's column.
func quantified(of value) value {
	_, isQuery := of.node.(*syntax.Query)
	switch {
	case of.typ.Kind() == types.Array && of.literal == types.NotLiteral && !isQuery:
		return of.as(of.typ.Element())
	case isQuery && of.typ.Kind() != types.Array:
		return of.as(of.typ)
	}
	return value{}
}

// logic binds AND, OR or NOT.
func (b *binder) logic(op *syntax.Op, s *scope) value {
	operation := types.OpLogic
	if op.Op == syntax.OpNot {
		operation = syntax.OpNot
	}
	outer := b.conditional
	isConstant := func(e syntax.Expr) bool { _, isLiteral := e.(*syntax.Literal); return isLiteral }
	if slices.ContainsFunc(op.Args[1:], isConstant) {
		b.conditional++ // A later constant may decide for every row.
	}
	var result types.Type
	for i, operand := range op.Args {
		byRule := b.checkCondition(operation, op.Op, b.expr(operand, s))
		if i > 0 && byRule != result {
			byRule = types.Type{}
		}
		result = byRule
		b.conditional = outer + 1 // An earlier operand may decide for every row.
	}
	b.conditional = outer
	return b.predicate(result)
}

// checkCondition reports a value that the engine won't take as true or false, after a keyword. It gives the type that
// the dialect's rules have for the operation.
func (b *binder) checkCondition(operation, keyword string, condition value) types.Type {
	outcome := b.Dialect.Types.Resolve(operation, condition.operand(), types.Operand{})
	if b.worthReporting(outcome, condition) {
		message := strings.ToUpper(keyword) + " needs a condition, not " + b.withType(condition)
		b.reportMismatch(outcome, condition.node.Extent(), message, "Compare it with something, or test it with IS NOT NULL.", condition)
	} else {
		b.checkString(condition, typed(types.Bool), false)
	}
	return outcome.Type
}

// condition binds an expression that filters or joins rows, after a keyword.
func (b *binder) condition(keyword string, e syntax.Expr, s *scope, kind Kind) {
	mark := len(b.stack)
	b.checkCondition(types.OpCondition, keyword, b.expr(e, s))
	b.consume(mark, kind)
}

func (b *binder) arrayOf(element value) value {
	return value{typ: b.Dialect.Types.ArrayOf(element.typ), basis: element.basis, row: element.row, rowKind: element.rowKind}
}

func (b *binder) arrayLiteral(elements []value) value {
	var element value
	if b.castingArray > 0 {
		element = b.unifyAll(elements) // The cast converts each element by itself.
	} else {
		element = b.common("the array", elements)
	}
	array := b.arrayOf(element)
	if slices.ContainsFunc(elements, func(v value) bool { return v.literal != types.NotLiteral }) {
		array.literal = types.ArrayLiteral
	}
	return array
}

// mapLiteral takes keys and values in turn.
func (b *binder) mapLiteral(entries []value) value {
	var keys, values []value
	for pair := range slices.Chunk(entries, 2) {
		keys, values = append(keys, pair[0]), append(values, pair[len(pair)-1])
	}
	return value{typ: types.MapOf(b.unifyAll(keys).typ, b.unifyAll(values).typ), basis: basisOf(entries)}
}
