package bind

import (
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// Typed is an expression or a column, for a rule about its type.
type Typed struct{ value value }

// TypedExpr finds what is known of an expression's value, which may be nothing.
func (info *Info) TypedExpr(e syntax.Expr) Typed {
	var v value
	if found := info.ExprOf(e); found != nil && !found.Tentative {
		v = found.value
	}
	v.node = e
	return Typed{v}
}

// Typed is the column, for a rule about its type.
func (v Value) Typed() Typed { return Typed{v.column.asOperand()} }

// Operand is the value as the rules of types see it.
func (t Typed) Operand() types.Operand { return t.value.operand() }

// Describe says what a value is and, if they are known, its type and where that comes from.
func (info *Info) Describe(t Typed) string { return info.binder.describeArgument(t.value) }

// ReportAbout is Report for a finding that rests on a value's type. It is a warning unless that type is certain.
func (info *Info) ReportAbout(p Problem, t Typed) {
	info.binder.reportAbout(p, t.value)
	info.result.Problems = info.binder.problems
}
