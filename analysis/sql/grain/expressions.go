package grain

import (
	"slices"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// MakesRows reports whether a call in a select list may give several rows for one.
func MakesRows(call *bind.Call) bool {
	return call.Function != nil && call.Function.Kind == functions.TableValued || functions.MakesRows.Of(call.Node.Func.Name)
}

func (t *table) isNotNull(column string) bool { return !t.padded && t.known.NotNull.Has(column) }

// isNotNull reports whether an operand has a value in every row.
func (f *frame) isNotNull(o operand) bool {
	if o.table != nil {
		at := f.findColumn(o.table, o.column)
		return at >= 0 && f.notNull.has(term(at)) || o.table.isNotNull(o.column)
	}
	if f.steps++; f.steps > maxSteps {
		return false
	}
	switch e := o.expr.(type) {
	case *syntax.Literal:
		return isPlainValue(e)
	case *syntax.Cast:
		return e.Form == syntax.CastLiteral || f.allNotNull(e.Expr) && f.keepsValue(e)
	case *syntax.Case:
		return e.Else != nil && f.allNotNull(e.Else) && f.allNotNull(e.Then...)
	case *syntax.Op:
		return f.operationIsNotNull(e)
	case *syntax.Call:
		return f.callIsNotNull(e)
	}
	return false
}

func isPlainValue(literal *syntax.Literal) bool {
	return literal.Kind == syntax.LitBool || literal.Kind == syntax.LitNumber || literal.Kind == syntax.LitString
}

func (f *frame) allNotNull(exprs ...syntax.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e syntax.Expr) bool { return !f.isNotNull(f.operandOf(e)) })
}

func (f *frame) operationIsNotNull(op *syntax.Op) bool {
	switch op.Op {
	case syntax.OpDistinctFrom, syntax.OpExists:
		return true
	case syntax.OpIs:
		return op.Word == "null"
	case "+", "-", "*", "||", syntax.OpAnd, syntax.OpOr, syntax.OpNot:
		return f.allNotNull(op.Args...)
	}
	return isComparison(op) && f.allNotNull(op.Args...)
}

func (f *frame) callIsNotNull(call *syntax.Call) bool {
	switch name := call.Func.Name; {
	case len(call.Qualifier) > 0:
		return false
	case functions.NeverNull.Of(name):
		return true
	case functions.PicksNotNull.Of(name):
		return slices.ContainsFunc(call.Args, func(e syntax.Expr) bool { return f.allNotNull(e) })
	case !functions.KeepsNotNull.Of(name) || len(call.Args) == 0:
		return false
	}
	mayFoldNoRows := call.Filter != nil || call.Over != nil || f.folds(call) && !f.hasGroups
	return !mayFoldNoRows && f.allNotNull(call.Args...)
}

// shortestWholeText is the length of a text type from which it is taken to cut nothing off a key.
const shortestWholeText = 255

// keepsValue reports whether a cast gives different values for different ones, and null only for null.
func (f *frame) keepsValue(cast *syntax.Cast) bool {
	if cast.Form != syntax.CastCall && cast.Form != syntax.CastOperator || cast.Format != nil {
		return false
	}
	from, to := f.typeOf(cast.Expr), f.typeOf(cast)
	switch kind := from.Kind(); {
	case from.Known() && from == to:
		return true
	case to.Kind() == types.Text:
		isPlain := kind <= types.UUID && !kind.IsFloat()
		return isPlain && (len(cast.Type.Params) == 0 || to.Length() >= shortestWholeText)
	}
	return types.TinyInt <= from.Kind() && from.Kind() <= to.Kind() && to.Kind() <= types.HugeInt
}
