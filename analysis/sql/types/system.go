package types

import (
	"sync"

	"runnel/analysis/sql/syntax"
)

// System is how one engine names, converts and combines its types. Each dialect has one, which is never changed once made.
type System struct {
	Grammar *syntax.Grammar
	// Names are the lower-case names that mean something else here than in most engines.
	Names map[string]Type
	// Spellings are how the engine writes a kind, where that is not the standard name.
	Spellings map[Kind]string
	Nesting   Nesting
	// BoundedText is the format of text with a length, or "" where the engine ignores lengths.
	BoundedText string
	// FloatTakesBits says that FLOAT(n) is a Real or a Double, by the bits of precision that n asks for.
	FloatTakesBits bool
	// TimestampUnitsDiffer says that timestamps of seconds, milliseconds and nanoseconds are types of their own.
	TimestampUnitsDiffer bool

	// Rules are the outcomes of operations, in the format that rules.go describes.
	Rules []string
	// Adapt, if set, is the type that a number as written takes beside a value of another type.
	Adapt func(number Operand, beside Type) Type
	// Refine, if set, gives a result the parameters that the rules leave out, such as a decimal's digits.
	Refine func(operation string, x, y Operand, result Type) Type

	loading sync.Once
	loaded  *rules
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
	Grammar: &syntax.Grammar{Quote: `"`, Features: syntax.DoubleQuotedNames}, Nesting: StandardNesting, BoundedText: "VARCHAR(%d)",
}
