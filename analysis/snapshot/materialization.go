package snapshot

import (
	"strings"

	"runnel/analysis/project"
)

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

// HasQueryAndTable reports whether the node is a SQL model that a build stores, so that the two can be compared.
func (n *Node) HasQueryAndTable() bool { return n.IsSQLModel() && n.IsWritten() }

// IsBlank reports whether the node is a model or a singular test whose file is empty. A build passes over it, as dbt does.
func (n *Node) IsBlank() bool {
	isQuery := n.Kind == project.Model && !n.Python || n.Kind == project.Test && n.Test == nil
	return isQuery && strings.TrimSpace(n.Template.Text) == ""
}
