package types

// Operand is a value as the rules of types see it. Engines treat constants apart: NULL fits anywhere,
// and a string or a number often takes the type of what stands beside it.
type Operand struct {
	Type    Type
	Literal Literal
	// Written is the text of a string, or of a number without its sign.
	Written  string
	Negative bool
}

// Literal is the sort of constant that an operand is.
type Literal uint8

// The sorts of constant. A Null has no type.
const (
	NotLiteral Literal = iota
	Null
	StringLiteral
	NumberLiteral
	// ArrayLiteral is an array that is written out with constants in it.
	ArrayLiteral
)

// Verdict is an engine's answer. It is Yes or No only if all its current versions and modes agree.
type Verdict uint8

// The verdicts. Whatever involves an unknown type is Unsure.
const (
	Unsure Verdict = iota
	Yes
	No
)

// Outcome is what an engine makes of an operation.
type Outcome struct {
	Verdict Verdict
	// Type is the result's, which may be unknown whatever the verdict.
	Type Type
	// OnRows says that a No comes only with the first value that is not NULL.
	OnRows bool
}

// Basis is what a type rests on besides the project's own SQL. The zero value is certain.
// The basis of a result is the union of those of the values that decide its type.
type Basis uint8

// The bases.
const (
	// FromYAML is a data_type that no contract enforces.
	FromYAML Basis = 1 << iota
	// FromCatalog is a catalog or an earlier build, which may be out of date.
	FromCatalog
	// Guessed is the likeliest of several types.
	Guessed
	// OnlyNull and OftenNull are no doubts about the type. They say that there is, or may well be, no value but NULL,
	// which never fails to convert.
	OnlyNull
	OftenNull

	Nulls = OnlyNull | OftenNull
)

// Certain reports whether a mistake about the type may be an error. Otherwise it is a warning at most.
func (b Basis) Certain() bool { return b&^Nulls == 0 }

// Doubt says where a type that is not certain comes from, in words that follow "its type".
func (b Basis) Doubt() string {
	switch {
	case b&FromYAML != 0:
		return "rests on a data_type in YAML that no contract enforces"
	case b&FromCatalog != 0:
		return "rests on a catalog or an earlier build, which may be out of date"
	case b&Guessed != 0:
		return "is a guess"
	}
	return ""
}
