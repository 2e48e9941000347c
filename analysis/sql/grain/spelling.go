package grain

import (
	"slices"
	"strings"

	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// spelling is the operands that can be read back from an expression's value, such as those of a surrogate key.
type spelling struct {
	operands []operand
	// hashed says that it is a hash. The values in one are taken to lack the separator, as surrogate keys assume.
	hashed bool
	// bare are the operands whose nulls no text replaces.
	bare []operand
	// joined says that several pieces are put together.
	joined bool
}

// spellingOf finds no operands in an expression that may lose something.
func (f *frame) spellingOf(e syntax.Expr) (s spelling) {
	if !maySpell(e) {
		return s
	}
	if !f.spell(&s, e) || len(s.operands) == 1 && s.operands[0].expr == e {
		return spelling{}
	}
	return s
}

// maySpell spares most expressions a closer look.
func maySpell(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Op:
		return e.Op == "||"
	case *syntax.Call:
		_, _, spells := new(spelling).argumentsOf(e)
		return spells
	case *syntax.Cast:
		return true
	}
	return false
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
		switch arguments, separated, spells := s.argumentsOf(e); {
		case s.hashed && functions.PicksNotNull.Of(e.Func.Name) && len(e.Args) == 2 && isText(e.Args[1]):
			return f.spellFilled(s, e.Args[0])
		case spells && len(arguments) == 1:
			return f.spell(s, arguments[0])
		case spells:
			return f.spellPieces(s, arguments, separated)
		}
	}
	s.operands, s.bare = append(s.operands, o), append(s.bare, o)
	return true
}

// spellFilled is for a value whose null is replaced by a text.
func (f *frame) spellFilled(s *spelling, e syntax.Expr) (whole bool) {
	operands, bare := len(s.operands), len(s.bare)
	if whole = f.spell(s, e); len(s.operands) == operands+1 {
		s.bare = s.bare[:bare]
	}
	return whole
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
		if kind := f.typeOf(piece).Kind(); !kind.IsInteger() && kind != types.Date && kind != types.UUID {
			texts++
		}
		touches = true
	}
	return s.hashed || texts <= 1
}

// addSpelling lets an expression decide the operands that it holds. Unless it is a hash, only terms are of interest.
func (f *frame) addSpelling(e syntax.Expr) spelling {
	isTerm := func(o operand) bool { _, found := f.find(o); return found }
	inner := e
	for cast, isCast := inner.(*syntax.Cast); isCast; cast, isCast = inner.(*syntax.Cast) {
		inner = cast.Expr
	}
	if _, isName := inner.(*syntax.Name); isName && f.operandOf(inner).table != nil && !isTerm(f.operandOf(inner)) {
		return spelling{} // Most casts end here, before their types are looked up.
	}
	s := f.spellingOf(e)
	if len(s.operands) == 0 || !s.hashed && !slices.ContainsFunc(s.operands, isTerm) {
		return spelling{}
	}
	whole := f.termOf(operand{expr: e})
	r := rule{from: setOf(whole), always: true}
	for _, o := range s.operands {
		r.to.add(f.termOf(o))
	}
	if s.joined {
		// A null piece is left out, or makes the whole null.
		for _, o := range s.bare {
			r.needs.add(f.termOf(o))
		}
	} else if len(s.bare) > 0 {
		f.nullWith = append(f.nullWith, rule{from: r.from, to: r.to})
	}
	f.rules = append(f.rules, r)
	return s
}

// withOperands adds the terms that have a value wherever some others have.
func (f *frame) withOperands(notNull set) set { return closure(f.nullWith, notNull, set{}) }
