// Package compile holds the pure steps that take one node from a resource to columns and runnable SQL.
// Which nodes need a step, and in what order, is the business of package incremental.
package compile

import (
	"context"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

// Link resolves a node's references. It leaves cycles, which no single node can see, to the caller.
func Link(s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Links {
	links := &snapshot.Links{
		Enabled: node.Config().Enabled(),
		Edges:   make([]snapshot.Edge, 0, len(node.References)+len(node.Discovery.References)),
	}
	for _, references := range [...][]project.Reference{node.References, node.Discovery.References} {
		for i := range references {
			edge := snapshot.Edge{Reference: &references[i]}
			if target := s.Resolve(node.Resource, edge.Reference); target != nil {
				edge.Target = target.ID
			} else if node.IsOptional(edge.Reference) {
				links.Enabled = false
			}
			links.Edges = append(links.Edges, edge)
		}
	}
	if !links.Enabled {
		return links
	}
	links.States = statementOf(node, links.Edges)
	depend := func(parent project.ID) {
		if parent != "" && !slices.Contains(links.Parents, parent) {
			links.Parents = append(links.Parents, parent)
		}
	}
	for _, edge := range links.Edges {
		if !edge.Unordered {
			depend(edge.Target)
		}
		if edge.EveryVersion {
			for _, version := range s.Versions(s.Node(edge.Target)) {
				depend(version.ID)
			}
		}
	}
	if spec, isComposed := node.Spec.(Composed); isComposed {
		for _, parent := range spec.Reads(s, node) {
			depend(parent)
		}
	}
	return links
}

// Composed is the Spec of a node whose SQL is put together from declarations, its own and other nodes'.
type Composed interface {
	// Reads lists the nodes whose columns that SQL needs beyond those that the node itself references.
	// It may resolve references, but not rely on any node's links.
	Reads(s *snapshot.Snapshot, node *snapshot.Node) []project.ID
	Compose(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *render.Output
}
