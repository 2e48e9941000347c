package snapshot

import (
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
)

// mostNamesakes bounds the search for a shared relation, where a project has one alias in each of very many schemas.
const mostNamesakes = 64

// SharingRelation finds another node that a build would write to the same table or view, or returns nil.
func (s *Snapshot) SharingRelation(node *Node) *Node {
	namesakes := s.stored.get(node.tableName())
	if len(namesakes) < 2 || len(namesakes) > mostNamesakes || !node.ownsRelation() {
		return nil
	}
	var first *Node
	own := node.Relation()
	for _, other := range s.Lookup(namesakes) {
		theirs := other.Relation()
		isSame := own.Identifier == theirs.Identifier && own.Schema == theirs.Schema && strings.EqualFold(own.Database, theirs.Database)
		if isSame && other.ID != node.ID && other.ownsRelation() && (first == nil || Compare(other, first) < 0) {
			first = other
		}
	}
	return first
}

func (n *Node) ownsRelation() bool {
	isStored := n.Kind.Namespace() == project.Model && n.Materialization() != project.AsEphemeral
	return isStored && n.Enabled && !n.Config().MayBeDisabled() && !render.IsUnknown(n.Relation())
}
