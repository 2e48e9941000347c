package types

import (
	"math/bits"
	"strconv"
	"strings"
)

// Literals are the types of constants. One that is left out is unknown.
type Literals struct {
	// Integers are the kinds that a whole number may have, narrowest first. NegativeIntegers replace them, if set.
	Integers, NegativeIntegers []Kind
	// Huge is for a whole number that fits none of those, Fraction for 1.5 and Exponent for 1e3.
	Huge, Fraction, Exponent Kind
	// ExactDigits gives a decimal the digits that it is written with, or makes it a Double if they are too many.
	ExactDigits bool
	Boolean     Kind
	// Bytes is for x'00' and b'a'.
	Bytes Kind
	// NullColumn is what a bare NULL becomes as a column of a subquery. With none, it goes on fitting anywhere.
	NullColumn Kind
	// NumbersWait lets a number take the type that all the other values of a CASE or a set operation settle on.
	NumbersWait bool
	// ArraysAdapt lets the constants in an array take the type of another array's elements.
	ArraysAdapt bool
	// Folded says that any text that reads no column counts as a string literal.
	Folded bool
}

// MaxDigits is the precision of the widest decimal in most engines.
const MaxDigits = 38

// Number is the operand that a number makes, as written without its sign.
func (s *System) Number(written string, negative bool) Operand {
	number := Operand{Literal: NumberLiteral, Written: strings.ReplaceAll(written, "_", ""), Negative: negative}
	whole, fraction, hasPoint := strings.Cut(number.Written, ".")
	switch l := &s.Literals; {
	case strings.ContainsFunc(number.Written, func(r rune) bool { return r > '9' && r != 'e' && r != 'E' }):
		// It is hexadecimal, or has a suffix for its type.
	case strings.ContainsAny(number.Written, "eE"):
		number.Type = Of(l.Exponent)
	case !hasPoint:
		number.Type = Of(l.integerKind(number))
	case !l.ExactDigits:
		number.Type = Of(l.Fraction)
	case len(whole)+len(fraction) > MaxDigits:
		number.Type = Of(Double)
	default:
		number.Type = DecimalOf(len(whole)+len(fraction), len(fraction))
	}
	return number
}

func (l *Literals) integerKind(number Operand) Kind {
	kinds := l.Integers
	if number.Negative && l.NegativeIntegers != nil {
		kinds = l.NegativeIntegers
	}
	for _, kind := range kinds {
		if number.Fits(kind) {
			return kind
		}
	}
	return l.Huge
}

// Fits reports whether a whole number as written is in the range of a kind of integer.
func (x Operand) Fits(kind Kind) bool {
	// The signed kinds, and then the unsigned ones, double in width from 8 bits.
	width := 8 << ((kind - TinyInt) % (UTinyInt - TinyInt))
	isUnsigned := kind >= UTinyInt
	magnitude, err := strconv.ParseUint(strings.ReplaceAll(x.Written, "_", ""), 10, 64)
	switch {
	case x.Negative && isUnsigned:
		return err == nil && magnitude == 0
	case err != nil:
		return width > 64 && len(x.Written) <= MaxDigits
	case isUnsigned:
		return bits.Len64(magnitude) <= width
	case x.Negative && magnitude > 0:
		magnitude--
	}
	return bits.Len64(magnitude) < width
}
