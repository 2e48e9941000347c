package functions

import (
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/sql/types"
)

// fitness is how well an argument suits a type. Of several overloads, an engine takes the one that costs least.
type fitness struct {
	cost   int
	unsure bool
}

var (
	exactly = fitness{}
	// generically is for a parameter of any type, which loses to one of just the argument's.
	generically = fitness{cost: 1}
	// perhaps is for an argument whose type isn't known.
	perhaps = fitness{unsure: true}
	refused = fitness{cost: 1 << 20}
)

// conversionCost is what converting an argument costs, before the engine's preference among types.
const conversionCost = 100

func when(condition bool, then fitness) fitness {
	if condition {
		return then
	}
	return refused
}

func (a *attempt) fit(arg *Argument, p *pattern) fitness {
	isUnknown := !arg.Type.Known() && !arg.IsWord && !arg.IsLambda
	switch p.form {
	case anything:
		return generically
	case lambda:
		return when(arg.IsLambda || isUnknown, fitness{unsure: isUnknown})
	case datePart, word:
		return when(arg.IsWord || isUnknown, fitness{unsure: isUnknown})
	case constant:
		return when((arg.IsWord || arg.Literal == types.StringLiteral) && strings.EqualFold(arg.Written, p.text), fitness{cost: -1})
	case dateUnit:
		if arg.IsWord || arg.Type.Kind() == types.Text {
			return exactly
		}
		return a.converted(arg.Operand, types.Of(types.Text))
	}
	return a.fitValue(arg.Operand, p)
}

func (a *attempt) fitValue(value types.Operand, p *pattern) fitness {
	kind := value.Type.Kind()
	switch {
	case p.kinds.has(kind):
		return exactly
	case p.form == variable, p.form == anything:
		return generically
	case kind == types.Unknown, slices.Contains(a.table.Untried, kind):
		return perhaps
	case p.form == arrayOf && kind == types.Array && p.parts[0].form == variable:
		return exactly
	case p.form == arrayOf && kind == types.Array:
		return a.fitValue(types.Operand{Type: value.Type.Element()}, &p.parts[0])
	case p.form == arrayOf:
		return a.converted(value, types.Of(types.Array))
	case p.form == mapOf && kind == types.Map:
		return exactly
	case p.form == mapOf:
		return a.converted(value, types.Of(types.Map))
	case p.form == foreign:
		return a.fitForeign(value, p.typ)
	}
	return a.converted(value, p.typ)
}

// fitForeign takes it that nothing of a common type turns into one of the engine's own, unless the rules say so.
func (a *attempt) fitForeign(value types.Operand, to types.Type) fitness {
	if value.Type == to {
		return exactly
	}
	how := a.converted(value, to)
	mayBeAnything := value.Literal == types.StringLiteral || value.Type.Kind() == types.Other || value.Type.Kind() == types.Variant
	return when(!how.unsure || mayBeAnything, how)
}

func (a *attempt) converted(value types.Operand, to types.Type) fitness {
	if !value.Type.Known() {
		return perhaps
	}
	if a.exactOnly || a.table.Exhaustive {
		return refused
	}
	verdict := a.table.Types.Coerce(value, to)
	if verdict == types.No {
		return refused
	}
	rank := slices.Index(a.table.Prefer, to.Kind())
	// Engines differ in what they make of a string, so it speaks for no overload but one that takes text.
	if rank < 0 || value.Literal == types.StringLiteral {
		rank = len(a.table.Prefer)
	}
	return fitness{cost: conversionCost + rank, unsure: verdict == types.Unsure}
}

// typeIn is the type of a result, once the arguments are passed.
func (p *pattern) typeIn(a *attempt) types.Type {
	switch p.form {
	case fixed, foreign:
		return p.typ
	case variable:
		return a.variable(p.index).Type
	case arrayOf:
		return types.ArrayOf(p.parts[0].typeIn(a))
	case mapOf:
		return types.MapOf(p.parts[0].typeIn(a), p.parts[1].typeIn(a))
	case argument:
		return a.unconverted(p.index)
	case elementOf:
		return a.unconverted(p.index).Element()
	case digitsOf:
		return a.withDigits(p.text)
	}
	return types.Type{}
}

// unconverted is an argument's type, or unknown if it may have been converted on the way in.
func (a *attempt) unconverted(position int) types.Type {
	if position >= len(a.args) || a.convertedArgs>>position&1 != 0 {
		return types.Type{}
	}
	return a.args[position].Type
}

func (a *attempt) withDigits(written string) types.Type {
	precision, scale := a.unconverted(0).Digits()
	first, second, _ := strings.Cut(written[len("decimal("):len(written)-1], ",")
	if precision == 0 && (first == "p" || second == "s") {
		return types.Of(types.Decimal)
	}
	if first != "p" {
		precision, _ = strconv.Atoi(first)
	}
	switch second {
	case "s":
	case "n":
		places, err := strconv.Atoi(a.args[1].Written)
		if err != nil || a.args[1].Literal != types.NumberLiteral {
			return types.Of(types.Decimal)
		}
		if a.args[1].Negative {
			places = 0
		}
		scale = min(scale, places)
	default:
		scale, _ = strconv.Atoi(second)
	}
	return types.DecimalOf(precision, scale)
}

// sourceIn is the one argument whose value or elements a result hands on, or -1.
func (p *pattern) sourceIn(a *attempt) int {
	switch p.form {
	case variable:
		if v := a.variable(p.index); v.values == 1 {
			return v.first
		}
	case arrayOf:
		return p.parts[0].sourceIn(a)
	case argument, elementOf:
		if p.index < len(a.args) {
			return p.index
		}
	}
	return -1
}
