package grain

import (
	"iter"
	"slices"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// conjuncts yields the conditions that AND joins.
func conjuncts(e syntax.Expr) iter.Seq[syntax.Expr] {
	return func(yield func(syntax.Expr) bool) { eachConjunct(e, yield) }
}

func eachConjunct(e syntax.Expr, yield func(syntax.Expr) bool) (more bool) {
	and, isOp := e.(*syntax.Op)
	if !isOp || and.Op != syntax.OpAnd {
		return e == nil || yield(e)
	}
	return !slices.ContainsFunc(and.Args, func(operand syntax.Expr) bool { return !eachConjunct(operand, yield) })
}

// filter adds what holds in the rows that pass a condition. joins says that the condition may match tables' rows.
func (f *frame) filter(e syntax.Expr, joins bool) {
	if e == nil {
		return
	}
	if f.HasHole(e) {
		// The hole may hold an OR, or any condition on any table.
		for _, t := range f.tables {
			t.narrowed = true
		}
		return
	}
	for condition := range conjuncts(e) {
		f.assume(condition)
		if joins {
			f.weigh(condition)
		}
	}
}

func (f *frame) assume(condition syntax.Expr) {
	if a, b, isEquality := f.equality(condition); isEquality {
		f.equal(a, b)
		return
	}
	op, isOp := condition.(*syntax.Op)
	if !isOp {
		f.hasValue(condition)
		return
	}
	isNullTest := op.Op == syntax.OpIs && len(op.Args) == 1 && op.Word == "null"
	switch {
	case isNullTest && op.Not:
		f.hasValue(op.Args[0])
	case isNullTest:
		f.lacksValue(op.Args[0])
	case op.Op == syntax.OpDistinctFrom && op.Not && f.comparesAsItIs(op.Args[0], op.Args[1]):
		f.agree(f.termOf(f.operandOf(op.Args[0])), f.termOf(f.operandOf(op.Args[1])))
	case keepsFirst(op) && f.isRowNumber(op.Args[0]):
		f.decides(set{}, setOf(f.termOf(f.operandOf(op.Args[0]))))
	case isComparison(op):
		f.hasValue(op.Args[0])
		f.hasValue(op.Args[1])
	case !op.Not && (op.Op == syntax.OpIn || op.Op == syntax.OpBetween || op.Op == syntax.OpLike):
		f.hasValue(op.Args[0])
	}
}

func isComparison(op *syntax.Op) bool {
	if !slices.Contains([]string{"=", "<>", "<", "<=", ">", ">="}, op.Op) || len(op.Args) != 2 {
		return false
	}
	quantified, isOp := op.Args[1].(*syntax.Op)
	return !isOp || quantified.Op != syntax.OpAny
}

// keepsFirst reports whether a comparison passes no whole number above 1.
func keepsFirst(op *syntax.Op) bool {
	return len(op.Args) == 2 && (op.Op == "<=" && isNumber(op.Args[1], "1") || op.Op == "<" && isNumber(op.Args[1], "2"))
}

// KeepsFirst reports whether a condition is x = 1, x <= 1 or x < 2, and gives x.
func KeepsFirst(condition syntax.Node) (numbered syntax.Expr, found bool) {
	op, isOp := condition.(*syntax.Op)
	switch {
	case !isOp || len(op.Args) != 2:
		return nil, false
	case op.Op == "=" && isNumber(op.Args[0], "1"):
		return op.Args[1], true
	}
	return op.Args[0], keepsFirst(op) || op.Op == "=" && isNumber(op.Args[1], "1")
}

// equality gives the sides of a = b.
func (f *frame) equality(condition syntax.Expr) (a, b operand, isEquality bool) {
	op, isOp := condition.(*syntax.Op)
	if !isOp || op.Op != "=" || !isComparison(op) || !f.comparesAsItIs(op.Args[0], op.Args[1]) {
		return a, b, false
	}
	return f.operandOf(op.Args[0]), f.operandOf(op.Args[1]), true
}

// comparesAsItIs is false where the engine converts text to compare it, so that '1' and '01' both equal 1.
func (f *frame) comparesAsItIs(a, b syntax.Expr) bool {
	converts := func(text, other syntax.Expr) bool {
		_, isLiteral := text.(*syntax.Literal)
		return !isLiteral && f.typeOf(text).Kind() == types.Text && f.typeOf(other).Known() && f.typeOf(other).Kind() != types.Text
	}
	return !converts(a, b) && !converts(b, a)
}

func (f *frame) equal(a, b operand) {
	x, y := f.termOf(a), f.termOf(b)
	f.agree(x, y)
	f.notNull = f.notNull.with(f.withOperands(setOf(x, y)))
}

func (f *frame) agree(x, y term) {
	f.decides(setOf(x), setOf(y))
	f.decides(setOf(y), setOf(x))
}

func (f *frame) hasValue(e syntax.Expr) {
	if o := f.operandOf(e); o.table != nil {
		f.notNull.add(f.termOf(o))
	}
}

// lacksValue notes `x IS NULL`. Where x had a value in each match of an outer join, only the unmatched rows are left.
func (f *frame) lacksValue(e syntax.Expr) {
	o := f.operandOf(e)
	if o.table == nil {
		return
	}
	column := f.termOf(o)
	f.decides(set{}, setOf(column))
	for _, matched := range f.matchedBy {
		if matched.has(o.table.row()) && (matched.has(column) || o.table.known.NotNull.Has(o.column)) {
			f.decides(set{}, setOf(o.table.row()))
		}
	}
}
