package ide

import (
	"slices"

	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// NodeAt is the node that is named under a cursor, or else the one whose text the cursor is in. It may be nil.
func (v *View) NodeAt(path string, offset int) *snapshot.Node {
	if o, found := v.At(path, offset); found && o.Symbol.Kind == NodeKind {
		return v.Node(o.Symbol.Node)
	}
	return v.NodeAround(path, offset)
}

// NodeAround is the last node that a file declares or describes before an offset, or else its first. It may be nil.
func (v *View) NodeAround(path string, offset int) *snapshot.Node {
	file := v.File(path)
	if file == nil {
		return nil
	}
	var around *snapshot.Node
	start := -1
	for _, node := range v.nodesAbout(file) {
		at := int(placeIn(node, path).Span.Start)
		if node.Test == nil && (around == nil || at <= offset && (at > start || start > offset)) {
			around, start = node, at
		}
	}
	return around
}

// placeIn is where a file declares a node, or else where it describes it.
func placeIn(node *snapshot.Node, path string) text.Location {
	if node.File() == path {
		return node.Location
	}
	return node.Properties.Location
}

// Neighbour is a node one step away in the graph, with the places in the downstream one's file that make the edge.
type Neighbour struct {
	Node *snapshot.Node
	Refs []text.Location
}

// Upstream lists the nodes that a node refers to.
func (v *View) Upstream(node *snapshot.Node) []Neighbour {
	var found []Neighbour
	for _, edge := range node.Edges {
		parent := v.Node(edge.Target)
		if parent != nil && !slices.ContainsFunc(found, func(n Neighbour) bool { return n.Node == parent }) {
			found = append(found, Neighbour{parent, refsTo(node, parent)})
		}
	}
	return found
}

// Downstream lists the enabled nodes that refer to a node, except the generic tests that its YAML gives it.
func (v *View) Downstream(node *snapshot.Node) []Neighbour {
	var found []Neighbour
	for _, child := range v.Referrers(node) {
		if child.Enabled && child.Test == nil {
			found = append(found, Neighbour{child, refsTo(child, node)})
		}
	}
	return found
}

func refsTo(child, parent *snapshot.Node) []text.Location {
	var refs []text.Location
	for _, edge := range child.Edges {
		if edge.Target == parent.ID && edge.Location.File == child.File() {
			refs = append(refs, edge.Location)
		}
	}
	return slices.Compact(refs)
}
