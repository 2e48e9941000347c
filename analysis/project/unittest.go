package project

import (
	"runnel/analysis/data"
	"runnel/analysis/text"
)

// UnitTestSpec runs a model's SQL over given rows and compares the result with expected ones.
type UnitTestSpec struct {
	// Model is the tested model. It is also the resource's first reference.
	Model Reference
	// ExceptVersions are left out when Model stands for every version.
	ExceptVersions []string
	Given          []Given
	Expect         Rows
	// Macros, Vars and Env replace what templates would see, as in {is_incremental: true}.
	Macros, Vars, Env data.Map
}

// Given is the content of one of a model's inputs.
type Given struct {
	// This marks the model's own table; otherwise Input says which is meant.
	This  bool
	Input Reference
	// Call is the input as it is written.
	Call string
	Rows
}

// Rows are a fixture in one of three formats.
type Rows struct {
	// Format is "dict", "csv" or "sql".
	Format string
	// Values are the rows of "dict".
	Values []data.Map
	// Names are the keys of Values, or the header of Text, where they are written.
	Names []text.Excerpt
	// Text is CSV or SQL written in place. Fixture, if set, is instead the File.Fixture of the file that holds it.
	Text, Fixture string
	// Omitted says that there is no key for the rows.
	Omitted  bool
	Location text.Location
}
