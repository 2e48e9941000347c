package dbtnode

import (
	"path"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

func (n *Node) language() any {
	if n.Resource.Python {
		return "python"
	}
	return "sql"
}

func (n *Node) rawCode() any {
	switch resource := n.Resource; {
	case resource.Test != nil:
		return n.testCall()
	case resource.Python:
		content, _ := n.content()
		return strings.TrimSpace(content)
	case resource.Kind == project.Snapshot, resource.Kind == project.Operation:
		return strings.Clone(resource.Template.Text)
	}
	// The copy keeps a source map from leading into the file, when a template prints its own text.
	return strings.Clone(strings.TrimSpace(n.Resource.Template.Text))
}

// largestHashedSeed is the size in bytes above which dbt tells a seed by its path alone.
const largestHashedSeed = 1 << 20

func (n *Node) content() (string, bool) {
	if n.view.Graph == nil {
		return n.Resource.Template.Text, true
	}
	return n.view.Graph.Content(n.Resource.Location.File, largestHashedSeed)
}

func (n *Node) checksum() any {
	if n.Resource.Test != nil {
		return data.Of("name", "none", "checksum", "")
	}
	content, isRead := n.content()
	if !isRead {
		return data.Of("name", "path", "checksum", path.Clean(n.file()))
	}
	return data.Of("name", "sha256", "checksum", sha256Of(strings.TrimSpace(content)))
}

// HasSQL reports whether the node is of a kind that dbt compiles.
func (n *Node) HasSQL() bool { return n.Section() == Nodes && n.kind() != project.Seed }
