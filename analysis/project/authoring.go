package project

import "runnel/analysis/yamldoc"

// Authoring is how a layout's files are written. With it an editor completes and writes text in any layout's own style.
type Authoring struct {
	// Config describes the settings that a model gives in its own file.
	Config *yamldoc.Schema
	// Vars are the names of vars where settings files give them a value, the project's own first.
	Vars []KeyPlace
	// Call is what a query writes to select from a model, seed, snapshot or source, such as {{ ref('orders') }}.
	Call func(*Resource) string
	// NewModel is the text of the smallest model that builds.
	NewModel string
	// IdentifierKey is the YAML key that gives a source table's name in the warehouse.
	IdentifierKey string
	// NewSource is the path and the text of a new file that declares a table as a source, and the source as Call takes it.
	NewSource func(Relation) (path, content string, source *Resource)
	// Describe returns the text that lists columns in a model's own file, and the offset in content where it goes.
	// It is nil where YAML files list them.
	Describe func(content string, missing []Column) (at int, insertion string)
}
