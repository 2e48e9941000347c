package duckdb

import (
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// widestFastDecimal is the most digits that DuckDB keeps in 64 bits, and tries not to pass.
const widestFastDecimal = 18

var integerDigits = map[types.Kind]int{
	types.Bool: 1, types.TinyInt: 3, types.SmallInt: 5, types.Integer: 10, types.BigInt: 19, types.HugeInt: 38,
	types.UTinyInt: 3, types.USmallInt: 5, types.UInteger: 10, types.UBigInt: 20, types.UHugeInt: 38,
}

// digits are those before and after the point, of a decimal or an integer.
type digits struct{ whole, scale int }

func digitsOf(t types.Type) digits {
	precision, scale := t.Digits()
	return digits{precision - scale + integerDigits[t.Kind()], scale}
}

func (d digits) precision() int { return d.whole + d.scale }

// refine works out the digits of a decimal result, and knows that a path with a wildcard gives a list.
func refine(operation string, left, right types.Operand, result types.Type) types.Type {
	if operation == "->" || operation == "->>" {
		return afterPath(right, result)
	}
	if result != types.Of(types.Decimal) {
		return result
	}
	x, y := digitsOf(left.Type), digitsOf(right.Type)
	isMerge := operation == types.OpChoice || operation == types.OpUnion
	switch {
	case operation == types.OpNegate, isMerge && right.Literal == types.StringLiteral:
		return left.Type
	case isMerge && left.Literal == types.StringLiteral:
		return right.Type
	case x.precision() == 0 || y.precision() == 0:
		return result
	case isMerge:
		return wider(x, y, left.Type.Kind().IsInteger() || right.Type.Kind().IsInteger())
	case operation == "+" || operation == "-":
		// These are the digits of version 2. Version 1 stops at 18 where both sides do.
		scale := max(x.scale, y.scale)
		return types.DecimalOf(min(max(x.whole, y.whole)+1+scale, types.MaxDigits), scale)
	case operation == "*":
		return product(x, y)
	case operation == syntax.OpMod && max(x.whole, y.whole)+max(x.scale, y.scale) > types.MaxDigits:
		return types.Of(types.Double)
	case operation == syntax.OpMod:
		return wider(x, y, false)
	}
	return result
}

// wider holds both. Where no decimal can, an integer gives up whole digits and a decimal places.
func wider(x, y digits, hasInteger bool) types.Type {
	whole, scale := max(x.whole, y.whole), max(x.scale, y.scale)
	if whole+scale > types.MaxDigits && !hasInteger {
		scale = types.MaxDigits - whole
	}
	return types.DecimalOf(min(whole+scale, types.MaxDigits), scale)
}

// product stays in 64 bits if both sides were, and its places leave room.
func product(x, y digits) types.Type {
	limit, scale := types.MaxDigits, x.scale+y.scale
	if max(x.precision(), y.precision()) <= widestFastDecimal && scale < widestFastDecimal {
		limit = widestFastDecimal
	}
	return types.DecimalOf(min(x.precision()+y.precision(), limit), scale)
}
