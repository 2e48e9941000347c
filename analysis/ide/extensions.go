package ide

import (
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/yamldoc"
)

// extension is what the editor knows about one kind of node, beyond its name, its references and its YAML schema.
// Any field may be nil.
type extension struct {
	// Occurrences are the node's other names, such as a cube's members and the columns that they read.
	// Hover, definition, references and rename all follow from them. Make them with View.Mention.
	Occurrences func(v *View, node *snapshot.Node) []Occurrence
	// Complete offers values for the scalar that path leads to, in a file that declares nodes of the kind.
	// node is the last of them that starts before the cursor, and typed is the scalar's text before the cursor's word.
	Complete func(v *View, node *snapshot.Node, path []yamldoc.Step, typed string) []Completion
	// Lenses stand above the node.
	Lenses func(v *View, node *snapshot.Node) []Lens
	// PreviewSQL writes the query that a Preview lens runs, given the lens's Column.
	PreviewSQL func(v *View, node *snapshot.Node, column string) (string, error)
}

// extensions is filled at start-up, by the file that knows each kind.
var extensions = map[project.Kind]extension{}

func init() { extensions[project.UnitTest] = extension{Occurrences: unitTestOccurrences} }
