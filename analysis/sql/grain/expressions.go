package grain

import (
	"slices"
	"strings"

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
		return e.Kind == syntax.LitBool || e.Kind == syntax.LitNumber || e.Kind == syntax.LitString
	case *syntax.Cast:
		return e.Form == syntax.CastLiteral || f.keepsValue(e) && f.allNotNull(e.Expr)
	case *syntax.Case:
		return e.Else != nil && f.allNotNull(e.Else) && f.allNotNull(e.Then...)
	case *syntax.Op:
		return f.operationIsNotNull(e)
	case *syntax.Call:
		return f.callIsNotNull(e)
	}
	return false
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
	from, to := f.TypeOf(cast.Expr), f.TypeOf(cast)
	switch kind := from.Kind(); {
	case from.Known() && from == to:
		return true
	case to.Kind() == types.Text:
		isPlain := kind <= types.UUID && !kind.IsFloat()
		return isPlain && (len(cast.Type.Params) == 0 || to.Length() >= shortestWholeText)
	}
	return types.TinyInt <= from.Kind() && from.Kind() <= to.Kind() && to.Kind() <= types.HugeInt
}

// spelling is the operands that can be read back from an expression's value, such as those of a surrogate key.
type spelling struct {
	operands []operand
	// hashed says that it is a hash. The values in one are taken to lack the separator, as surrogate keys assume.
	hashed bool
	// filled says that nulls are replaced by a text, and joined that several pieces are put together.
	filled, joined bool
}

// spellingOf finds no operands in an expression that may lose something.
func (f *frame) spellingOf(e syntax.Expr) (s spelling) {
	if !f.spell(&s, e) || len(s.operands) == 1 && s.operands[0].expr == e {
		return spelling{}
	}
	return s
}

func (f *frame) spell(s *spelling, e syntax.Expr) (whole bool) {
	o := f.operandOf(e)
	if f.steps++; f.steps > maxSteps {
		return false
	}
	switch e := o.expr.(type) {
	case *syntax.Cast:
		if f.keepsValue(e) {
			return f.spell(s, e.Expr)
		}
	case *syntax.Op:
		if e.Op == "||" {
			return f.spellPieces(s, e.Args, false)
		}
	case *syntax.Call:
		if arguments, separated, spells := s.argumentsOf(e); spells && len(arguments) == 1 {
			return f.spell(s, arguments[0])
		} else if spells {
			return f.spellPieces(s, arguments, separated)
		}
	}
	s.operands = append(s.operands, o)
	return true
}

// argumentsOf gives the arguments that a call's value holds. separated says that the call puts text between them.
func (s *spelling) argumentsOf(call *syntax.Call) (arguments []syntax.Expr, separated, spells bool) {
	name := strings.ToLower(call.Func.Name)
	if len(call.Args) == 0 || len(call.Qualifier) > 0 || call.Over != nil {
		return nil, false, false
	}
	switch {
	case functions.Hashes.Of(name):
		s.hashed = true
		return call.Args[:1], false, true
	case functions.Spells.Of(name), name == "lower" && isHexadecimal(call.Args[0]):
		return call.Args[:1], false, true
	case functions.PicksNotNull.Of(name) && s.hashed && len(call.Args) == 2 && isText(call.Args[1]):
		s.filled = true
		return call.Args[:1], false, true
	case name == "concat_ws" && isText(call.Args[0]) && len(call.Args) > 2:
		return call.Args[1:], true, true
	}
	return call.Args, false, name == "concat" && len(call.Args) > 1
}

func isHexadecimal(e syntax.Expr) bool {
	call, isCall := e.(*syntax.Call)
	return isCall && strings.HasSuffix(strings.ToLower(call.Func.Name), "hex")
}

func isText(e syntax.Expr) bool {
	literal, isLiteral := e.(*syntax.Literal)
	return isLiteral && literal.Kind == syntax.LitString && literal.Text != ""
}

// spellPieces is for values that are written one after another. Each needs a separator from the next.
func (f *frame) spellPieces(s *spelling, pieces []syntax.Expr, separated bool) (whole bool) {
	s.joined = true
	texts, touches := 0, false
	for _, piece := range pieces {
		if isText(piece) && !strings.ContainsAny(piece.(*syntax.Literal).Text, "0123456789") {
			touches = false
			continue
		}
		if touches && !separated || !f.spell(s, piece) {
			return false
		}
		for cast, isCast := piece.(*syntax.Cast); isCast && f.keepsValue(cast); cast, isCast = piece.(*syntax.Cast) {
			piece = cast.Expr
		}
		if kind := f.TypeOf(piece).Kind(); !kind.IsInteger() && kind != types.Date && kind != types.UUID {
			texts++
		}
		touches = true
	}
	return s.hashed || texts <= 1
}

// addSpelling lets an expression decide the operands that it holds. Unless it is a hash, only terms are of interest.
func (f *frame) addSpelling(e syntax.Expr) spelling {
	s := f.spellingOf(e)
	isTerm := func(o operand) bool { _, found := f.find(o); return found }
	if len(s.operands) == 0 || !s.hashed && !slices.ContainsFunc(s.operands, isTerm) {
		return spelling{}
	}
	whole := f.termOf(operand{expr: e})
	r := rule{from: setOf(whole), always: true}
	for _, o := range s.operands {
		r.to.add(f.termOf(o))
	}
	switch {
	case s.joined && !s.filled:
		r.needs = r.to // A null piece is left out, or makes the whole null.
	case s.joined:
		r.needs = r.to.without(f.filledIn(e))
	case !s.filled:
		f.nullWith = append(f.nullWith, rule{from: r.from, to: r.to})
	}
	f.rules = append(f.rules, r)
	return s
}

// filledIn is the operands of an expression whose nulls COALESCE replaces.
func (f *frame) filledIn(e syntax.Expr) (filled set) {
	syntax.Walk(e, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.Call)
		if !isCall || !functions.PicksNotNull.Of(call.Func.Name) || len(call.Args) != 2 {
			return true
		}
		inner := spelling{hashed: true}
		if f.spell(&inner, call) && !inner.joined {
			filled.add(f.termOf(inner.operands[0]))
		}
		return false
	})
	return filled
}

// withOperands adds the terms that have a value wherever some others have.
func (f *frame) withOperands(notNull set) set { return closure(f.nullWith, notNull, set{}) }
