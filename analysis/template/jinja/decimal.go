package jinja

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/shopspring/decimal"
)

// Decimal is Python's, which is what the fractions of a query's result are. It keeps its places: 19.90 prints as that.
// Where Python would refuse to mix one with a float, it is taken as a float.
type Decimal struct{ value decimal.Decimal }

const (
	// quotientDigits is the precision of Python's default context.
	quotientDigits = 28
	// maxDecimalPlaces bounds the work of one operation.
	maxDecimalPlaces = 20_000
)

// ParseNumber reads digits as a whole number, or with a point or an exponent as a Decimal.
func ParseNumber(digits string) (Value, bool) {
	if whole, isWhole := new(big.Int).SetString(digits, 10); isWhole {
		return narrow(whole), true
	}
	value, err := decimal.NewFromString(digits)
	return &Decimal{value}, err == nil
}

// DecimalOf gives the Decimal that prints like a float. Infinity and NaN stay floats.
func DecimalOf(f float64) Value {
	if number, isFinite := ParseNumber(FormatFloat(f)); isFinite {
		return number
	}
	return f
}

// TypeName implements Object.
func (*Decimal) TypeName() string { return "Decimal" }

// Attr implements Object. Packages tell a Decimal from other numbers by these two methods.
func (d *Decimal) Attr(_ *State, name string) (Value, bool) {
	switch name {
	case "normalize":
		return NewFunc(func(*Call) Value { return d.normalized() }), true
	case "as_tuple":
		return NewFunc(func(*Call) Value { return d.asTuple() }), true
	}
	return nil, false
}

// normalized has no zeros at the end of its digits.
func (d *Decimal) normalized() *Decimal {
	digits := d.value.Coefficient().String()
	kept := strings.TrimRight(digits, "0")
	coefficient, isNonZero := new(big.Int).SetString(kept, 10)
	if !isNonZero {
		return &Decimal{decimal.New(0, 0)}
	}
	return &Decimal{decimal.NewFromBigInt(coefficient, d.value.Exponent()+int32(len(digits)-len(kept)))}
}

// asTuple is the sign, the digits and the exponent.
func (d *Decimal) asTuple() *List {
	sign, digits := int64(0), NewTuple()
	for _, digit := range d.value.Coefficient().String() {
		if digit == '-' {
			sign = 1
		} else {
			digits.Items = append(digits.Items, int64(digit-'0'))
		}
	}
	return NewTuple(sign, digits, int64(d.value.Exponent()))
}

// Text has an exponent where Python's has: with zeros to spare before the point, or more than six after it.
func (d *Decimal) Text(*State) string {
	digits, negative := strings.CutPrefix(d.value.Coefficient().String(), "-")
	exponent := int(d.value.Exponent())
	leading := exponent + len(digits) - 1
	if exponent <= 0 && leading >= -6 {
		return d.value.StringFixed(int32(-exponent))
	}
	if len(digits) > 1 {
		digits = digits[:1] + "." + digits[1:]
	}
	if negative {
		digits = "-" + digits
	}
	return fmt.Sprintf("%sE%+d", digits, leading)
}

// json is the float that dbt writes, unless that would lose digits.
func (d *Decimal) json() string {
	written := FormatFloat(d.value.InexactFloat64())
	if read, err := decimal.NewFromString(written); err == nil && read.Equal(d.value) {
		return written
	}
	return d.value.String()
}

func (d *Decimal) hashKey() any {
	if d.value.IsInteger() {
		return hashKey(narrow(d.value.BigInt()))
	}
	return compoundKey(d.value.String())
}

// round is the filter's. As in Jinja, "ceil" and "floor" give a float.
func (d *Decimal) round(places int, method string) Value {
	switch method {
	case "ceil":
		return d.value.RoundCeil(int32(places)).InexactFloat64()
	case "floor":
		return d.value.RoundFloor(int32(places)).InexactFloat64()
	}
	return &Decimal{d.value.RoundBank(int32(places))}
}

// asDecimals returns two operands as decimals when one is a Decimal and the other is no float.
func asDecimals(a, b Value) (x, y decimal.Decimal, ok bool) {
	if !is[*Decimal](a) && !is[*Decimal](b) {
		return x, y, false
	}
	x, aIsExact := asDecimal(a)
	y, bIsExact := asDecimal(b)
	return x, y, aIsExact && bIsExact
}

func asDecimal(v Value) (decimal.Decimal, bool) {
	if d, isDecimal := v.(*Decimal); isDecimal {
		return d.value, true
	}
	if whole, isWhole := asBig(v); isWhole {
		return decimal.NewFromBigInt(whole, 0), true
	}
	return decimal.Decimal{}, false
}

// decimalArithmetic rounds only a quotient. Its // and % go towards zero, as Python's do for a Decimal.
func (s *State) decimalArithmetic(op string, x, y decimal.Decimal) Value {
	size := func(d decimal.Decimal) float64 {
		return float64(d.NumDigits()) + float64(max(d.Exponent(), -d.Exponent()))
	}
	work := size(x) + size(y)
	isExactPower := op == "**" && y.IsInteger() && y.Sign() > 0
	if isExactPower {
		work = size(x) * y.InexactFloat64()
	}
	if work > maxDecimalPlaces {
		s.Exceed("A decimal has more than %d places", maxDecimalPlaces)
		return skipped
	}
	s.Spend(int(work) / 16)
	switch op {
	case "+":
		return &Decimal{x.Add(y)}
	case "-":
		return &Decimal{x.Sub(y)}
	case "*":
		return &Decimal{x.Mul(y)}
	case "/":
		return &Decimal{quotient(x, y)}
	case "//":
		whole, _ := x.QuoRem(y, 0)
		return &Decimal{whole}
	case "%":
		return &Decimal{x.Mod(y)}
	}
	if isExactPower {
		return &Decimal{x.Pow(y)}
	}
	return DecimalOf(floatArithmetic(op, x.InexactFloat64(), y.InexactFloat64()))
}

// quotient has the places of x less those of y if that is exact, and otherwise as many more as it takes, up to the precision.
func quotient(x, y decimal.Decimal) decimal.Decimal {
	for places := y.Exponent() - x.Exponent(); ; places++ {
		cut, rest := x.QuoRem(y, places)
		if rest.IsZero() {
			return cut
		}
		if cut.NumDigits() >= quotientDigits {
			return x.DivRound(y, places)
		}
	}
}
