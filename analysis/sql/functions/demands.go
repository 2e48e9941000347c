package functions

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/sql/types"
)

// Demand is what some functions ask of the argument at one position, beyond what their overloads say.
type Demand struct {
	// Functions has their names in lower case, with white space between them.
	Functions string
	Position  int
	// Kind, if set, limits the demand to an argument of that kind, where another overload has no such demand.
	Kind types.Kind
	// Constant says that the argument may read no column, and NotNull that it may not be NULL.
	Constant, NotNull bool
	// Check, if set, says what is wrong with the argument, in words that follow "The argument", or gives "".
	// It is asked about each element of an array that is written out.
	Check func(types.Operand) string
	// OnRows says that Check finds what fails only once a row reaches the call.
	OnRows bool
}

func (t *Table) demandsOf(name string) (demands []Demand) {
	for _, demand := range t.Demands {
		if types.HasWord(demand.Functions, name) {
			demands = append(demands, demand)
		}
	}
	return demands
}

// Fraction is the Check of a quantile, which must lie between some least value and 1.
func Fraction(least float64) func(types.Operand) string {
	return func(given types.Operand) string {
		number, err := strconv.ParseFloat(given.Written, 64)
		if given.Negative {
			number = -number
		}
		if given.Literal != types.NumberLiteral || err != nil || least <= number && number <= 1 {
			return ""
		}
		return "must be a fraction between 0 and 1, such as 0.95"
	}
}

// NoneOf is the Check that refuses some kinds of type.
func NoneOf(kinds ...types.Kind) func(types.Operand) string {
	return func(given types.Operand) string {
		if slices.Contains(kinds, given.Type.Kind()) {
			return "can't be of this type"
		}
		return ""
	}
}

// RE2 is the Check of a pattern for an engine that matches with RE2, whose syntax Go shares. It passes over a pattern with
// a backslash, which the engine may have taken for the string's own escape.
func RE2(given types.Operand) string {
	if given.Literal != types.StringLiteral || strings.Contains(given.Written, `\`) {
		return ""
	}
	var fault *syntax.Error
	if _, err := syntax.Parse(given.Written, syntax.Perl); !errors.As(err, &fault) {
		return ""
	}
	switch {
	case slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(look string) bool { return strings.HasPrefix(fault.Expr, look) }):
		return "is a pattern that looks ahead or behind, which this engine can't do"
	case slices.Contains(plainPatternFaults, fault.Code):
		return fmt.Sprintf("is no valid pattern: %s", fault.Code)
	}
	return ""
}

var plainPatternFaults = []syntax.ErrorCode{
	syntax.ErrMissingBracket, syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingRepeatArgument,
}
