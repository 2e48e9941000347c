package types

import (
	"sync"

	"runnel/analysis/sql/syntax"
)

// System is how one engine names, converts and combines its types. Each dialect has one, which is never changed once made.
type System struct {
	Grammar *syntax.Grammar

	// Names lists, for each type, the lower-case names that a cast may give it, with commas between them.
	// Those of the unknown type exist, but nothing more is known of them.
	Names map[Type]string
	// UserTypes says that users can add types, so that a name that is not listed may be right.
	UserTypes bool
	// ExactNames are those that may be written in only one letter case, with white space between them.
	ExactNames string
	// AnyName says that no name is wrong.
	AnyName bool
	// Spellings are how the engine writes a kind, where that is not the standard name.
	Spellings map[Kind]string
	Nesting   Nesting
	// BoundedText is the format of text with a length, or "" where the results of queries have no lengths.
	BoundedText string
	// FloatTakesBits says that FLOAT(n) is a Real or a Double, by the bits of precision that n asks for.
	FloatTakesBits bool
	// TimestampByPlaces, if set, names the type of TIMESTAMP(n) for each n.
	TimestampByPlaces []string
	// MostDigits, if set, is the precision of the widest decimal, whose scale can't be greater than its precision.
	MostDigits int
	// CastsForgetSizes says that the result of a cast has no digits or length, whatever the cast names.
	CastsForgetSizes bool
	// OnlyFromText are the names of types to which no number, moment or collection can be cast, and NeedLength those that a cast must give
	// a length. Each has spaces between its names.
	OnlyFromText, NeedLength string
	// FlatArrays says that an array of arrays has the type of the inner ones.
	FlatArrays bool
	// SkipsUnusedCTEs says that the engine checks nothing in a CTE that nothing reads.
	SkipsUnusedCTEs bool
	// Subcolumns are the words that may follow any value after a dot, with spaces between them.
	Subcolumns string
	// RefusesIndexZero says that arrays count from 1, and that a lower index is an error rather than NULL.
	RefusesIndexZero bool

	Literals  Literals
	Strings   Strings
	DateParts DateParts
	// Predicate is the type of a comparison, if it is always the same.
	Predicate Type

	// Rules are the outcomes of operations, in the format that rules.go describes.
	Rules []string
	// Adapt, if set, is the type that a number as written takes beside a value of another type.
	Adapt func(number Operand, beside Type) Type
	// Refine, if set, gives a result the parameters that the rules leave out, such as a decimal's digits.
	Refine func(operation string, x, y Operand, result Type) Type

	// parsed has the Type of each text that Parse has read. A project declares the same few for thousands of columns.
	parsed sync.Map
	// The indexes are made on first use.
	rulesOnce, namesOnce sync.Once
	parsedRules          *rules
	namesIndex           map[string]Type
}

// Nesting is how an engine writes the types that hold others.
type Nesting struct {
	// Array, Map and Struct are formats, or "" when the engine's type takes no parameters.
	Array, Map, Struct string
	// AfterField stands between a field's name and its type.
	AfterField string
}

// StandardNesting goes with the standard names.
var StandardNesting = Nesting{Array: "%s[]", Map: "MAP(%s, %s)", Struct: "STRUCT(%s)"}

// Standard writes types where no engine is meant, as in a test or a log.
var Standard = &System{
	Grammar: &syntax.Grammar{Quote: `"`, Features: syntax.FeatureSet(syntax.DoubleQuotedNames)},
	Nesting: StandardNesting, BoundedText: "VARCHAR(%d)",
}
