package types

import "runnel/analysis/sql/syntax"

// System is how one engine names its types. Each dialect has one, which is never changed once made.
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
