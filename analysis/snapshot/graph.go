package snapshot

import (
	"iter"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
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

func (g templateGraph) Columns(id project.ID) (columns []render.Column, closed, advisory bool) {
	node := g.Node(id)
	if node == nil || g.subject != nil && !g.subject.Follows(id) {
		return nil, false, false
	}
	if node.Analysis == NoColumns {
		node = g.Whole().Node(id)
	}
	columns = make([]render.Column, len(node.Signature.Columns))
	for i, column := range node.Signature.Columns {
		columns[i] = render.Column{Name: g.Project.Dialect.Stored(column.Name, column.Exact), Type: column.Type.Spell(g.Project.Dialect.Types)}
	}
	return columns, node.Signature.Closed, node.Signature.Advisory
}

func (g templateGraph) Entries() iter.Seq[*render.Entry] {
	return slices.Values(g.entries.list(g.Snapshot))
}

func (g templateGraph) Stored(identifier string) []*render.Entry {
	var entries []*render.Entry
	for _, node := range g.WithIdentifier(identifier) {
		entries = append(entries, node.Entry())
	}
	return entries
}

func (g templateGraph) Candidates(uniqueID string) (entries []*render.Entry) {
	parts := strings.SplitN(uniqueID, ".", 3)
	if len(parts) < 3 {
		return nil
	}
	kind, lookupName := project.Kind(parts[0]), parts[2]
	named := g.Named(kind, lookupName)
	// The last part may be a model's version or a test's hash.
	if last := strings.LastIndex(lookupName, "."); last > 0 {
		named = append(named, g.Named(kind, lookupName[:last])...)
	}
	if version := strings.LastIndex(lookupName, ".v"); version > 0 {
		named = append(named, g.Named(kind, lookupName[:version])...)
	}
	for _, node := range named {
		if entry, isListed := node.DbtEntry(); isListed {
			entries = append(entries, entry)
		}
	}
	return entries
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
