package snapshot

import "runnel/analysis/project"

// Materialization is how the node is built, or "" for one that has no relation of ours.
func (n *Node) Materialization() project.Materialization {
	switch {
	case n.Kind == project.Model:
		return project.Materialization(n.Config().Materialized())
	case n.Kind == project.Seed:
		return project.AsSeed
	case n.Kind == project.Snapshot:
		return project.AsSnapshot
	case n.Kind == project.Source && n.Config().Own("import") != nil:
		return project.AsImport
	}
	return ""
}

// IsWritten reports whether a build gives the node a table or a view.
func (n *Node) IsWritten() bool {
	how := n.Materialization()
	return how != "" && how != project.AsEphemeral
}
