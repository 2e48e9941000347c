package lineage

import (
	"strings"

	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
)

// Description is what the project says of a column.
type Description struct {
	Text string
	// InheritedFrom names the column upstream that the text was written for. It is "" for a column's own text.
	InheritedFrom string
}

// NodeDescription is what the project says of a node itself.
func NodeDescription(s *snapshot.Snapshot, node *snapshot.Node) string {
	return strings.TrimSpace(s.Describe(node.Package, node.Properties.Description))
}

// Descriptions is parallel to a node's columns, and has only their own texts.
func Descriptions(s *snapshot.Snapshot, node *snapshot.Node) []string {
	descriptions := make([]string, len(node.Signature.Columns))
	for _, declared := range node.Properties.Columns {
		if index, found := node.Signature.Find(s.Project.Dialect, declared.Name); found {
			descriptions[index] = strings.TrimSpace(s.Describe(node.Package, declared.Description))
		}
	}
	return descriptions
}

// Describe gives a column's own description, or else that of the column which it passes on unchanged.
func (t *Tracer) Describe(node *snapshot.Node, column string) Description {
	key, index := t.locate(node, column)
	known := t.descriptionsOf(node)
	if description, found := known[key.name]; found {
		return description
	}
	known[key.name] = Description{} // A cycle meets this.
	inherited := t.Inherited(t.origins(node, column, index))
	known[key.name] = inherited
	return inherited
}

// Inherited gives the description that a value has from its origins. Each must pass on unchanged and have the same text,
// as the sides of a union may.
func (t *Tracer) Inherited(from bind.ColumnLineage) Description {
	var inherited Description
	for i, origin := range from.From {
		parent := t.node(origin.Node)
		if parent == nil || origin.Kind > bind.Renamed || origin.Path != "" || from.Stop != "" {
			return Description{}
		}
		description := t.Describe(parent, origin.Column)
		if description.Text == "" || i > 0 && description.Text != inherited.Text {
			return Description{}
		}
		if i > 0 {
			continue
		}
		if inherited = description; inherited.InheritedFrom == "" {
			_, index := t.locate(parent, origin.Column)
			inherited.InheritedFrom = newStep(parent, origin.Column, index).Name()
		}
	}
	return inherited
}

// descriptionsOf gives what is known so far of a node's columns, which at first is what its YAML says.
func (t *Tracer) descriptionsOf(node *snapshot.Node) map[string]Description {
	known := t.descriptions[node.ID]
	if known != nil {
		return known
	}
	known = make(map[string]Description, len(node.Signature.Columns))
	for _, declared := range node.Properties.Columns {
		if text := strings.TrimSpace(t.snapshot.Describe(node.Package, declared.Description)); text != "" {
			key, _ := t.locate(node, declared.Name)
			known[key.name] = Description{Text: text}
		}
	}
	t.descriptions[node.ID] = known
	return known
}
