package snapshot

import (
	"iter"

	"runnel/analysis/project"
	"runnel/analysis/render"
)

// Graph is the snapshot as templates see it.
func (s *Snapshot) Graph() render.Graph { return templateGraph{Snapshot: s} }

// GraphFor is the graph for analysing one node, which must not learn the columns of a parent on a cycle with it:
// those depend on which of the two was analysed first.
func (s *Snapshot) GraphFor(node *Node) render.Graph { return templateGraph{s, node} }

type templateGraph struct {
	*Snapshot
	subject *Node
}

func (g templateGraph) Resolve(from *project.Resource, reference *project.Reference) *render.Entry {
	if node := g.Snapshot.Resolve(from, reference); node != nil {
		return node.Entry()
	}
	return nil
}

func (g templateGraph) Columns(id project.ID) ([]render.Column, bool) {
	node := g.Node(id)
	if node == nil || g.subject != nil && !g.subject.Follows(id) {
		return nil, false
	}
	columns := make([]render.Column, len(node.Signature.Columns))
	for i, column := range node.Signature.Columns {
		columns[i] = render.Column{Name: g.Project.Dialect.Stored(column.Name, column.Exact), Type: column.Type.Spell(g.Project.Dialect)}
	}
	return columns, node.Signature.Closed
}

func (g templateGraph) Entries() iter.Seq[*render.Entry] {
	return func(yield func(*render.Entry) bool) {
		for _, node := range g.Nodes() {
			if !yield(node.Entry()) {
				return
			}
		}
	}
}

func (g templateGraph) Parents(id project.ID) []*render.Entry {
	var entries []*render.Entry
	if node := g.Node(id); node != nil {
		for _, parent := range g.Lookup(node.Parents) {
			entries = append(entries, parent.Entry())
		}
	}
	return entries
}
