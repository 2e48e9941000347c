// Package functions lists each engine's built-in functions: their parameters, their results and what they do.
//
// The lists are the files under tables/, one function a line:
//
//	names(parameters) | dialects | result | description
//
// Dialects are the letters in dialectLetters, or * for all. A result is a type or a rule, followed by exceptions
// such as "; pr integer". A later line for the same name and dialect replaces an earlier one.
package functions

import (
	"maps"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/types"
)

// Function is one built-in function of one dialect.
type Function struct {
	Name string
	// Params are the names of its parameters. An optional one ends in "?", and "..." repeats the one before.
	Params      []string
	Description string
	Kind        Kind
	Result      Result
	// Columns are those of a table function, when they are always the same.
	Columns []types.Field
	// words has a bit for each position that takes a bare word.
	words uint32
}

// Kind is where a function may be called.
type Kind uint8

// The kinds of function. An aggregate may also have a window.
const (
	Scalar Kind = iota
	Aggregate
	Window
	Table
)

// Result says what type a call has.
type Result struct {
	Rule Rule
	// Type is for Fixed, and may be unknown. Argument is the position that the other rules look at.
	Type     types.Type
	Argument int
}

// Rule is a way in which a result depends on an argument.
type Rule uint8

// The rules.
const (
	// Fixed depends on nothing.
	Fixed Rule = iota
	Same
	// Common is the type that holds the argument and all after it.
	Common
	Element
	ArrayOf
	Sum
	Average
	Median
	Rounded
	// Moment is a date or timestamp after it is truncated or moved.
	Moment
	// Part depends on which part of a date is taken.
	Part
	// Joined is text, unless the arguments are lists or bytes.
	Joined
	// Series is the type of the values between two bounds.
	Series
)

// Signature is the function as it is called.
func (f *Function) Signature() string { return f.Name + "(" + strings.Join(f.Params, ", ") + ")" }

// TakesWord reports whether the argument at a position may be a bare word, such as a date part.
func (f *Function) TakesWord(position int) bool { return f.words>>position&1 != 0 }

// TakesName reports whether one of the arguments is a bare word other than a date part, such as a type's name.
func (f *Function) TakesName() bool {
	return slices.Contains(f.Params, "word") || slices.Contains(f.Params, "word?")
}

// TakesLambda reports whether one of the arguments is a function.
func (f *Function) TakesLambda() bool { return slices.Contains(f.Params, "lambda") }

// Find looks for a function in any letter case. It returns nil for one that is not listed.
func Find(d *dialect.Dialect, name string) *Function {
	var buffer [64]byte
	if len(name) > len(buffer) {
		return nil
	}
	for i, c := range []byte(name) {
		if buffer[i] = c; 'A' <= c && c <= 'Z' {
			buffer[i] += 'a' - 'A'
		}
	}
	return tables[d]()[string(buffer[:len(name)])]
}

// All lists a dialect's functions by name.
func All(d *dialect.Dialect) []*Function {
	return slices.SortedFunc(maps.Values(tables[d]()), func(a, b *Function) int { return strings.Compare(a.Name, b.Name) })
}

var combinators = []string{
	"If", "Array", "Map", "SimpleState", "State", "Merge", "ForEach", "Distinct", "OrDefault", "OrNull", "Resample", "ArgMin", "ArgMax",
}

// IsCombined reports whether a name is one of ClickHouse's aggregates with suffixes, such as sumIf or uniqState.
func IsCombined(d *dialect.Dialect, name string) bool {
	if d != clickhouse.Dialect && d != dialects.Any {
		return false
	}
	for _, suffix := range combinators {
		if base, found := strings.CutSuffix(name, suffix); found {
			f := Find(clickhouse.Dialect, base)
			return f != nil && f.Kind == Aggregate || IsCombined(d, base)
		}
	}
	return false
}
