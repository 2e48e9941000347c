// Package compile holds the pure steps that take one node from a resource to columns and runnable SQL.
// Which nodes need a step, and in what order, is the business of package incremental.
package compile

import (
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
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
	for _, edge := range links.Edges {
		if links.Enabled && edge.Target != "" && !edge.Unordered && !slices.Contains(links.Parents, edge.Target) {
			links.Parents = append(links.Parents, edge.Target)
		}
	}
	return links
}
