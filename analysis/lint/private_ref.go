package lint

import (
	"slices"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Node: checkAccess}) }

// checkAccess reports the references that the access of their target forbids.
func checkAccess(s *snapshot.Snapshot, node *snapshot.Node) (found []diag.Diagnostic) {
	if !s.Project.IsDbt || !slices.Contains(dbtKinds, node.Kind) {
		return nil
	}
	for _, edge := range node.Edges {
		target := s.Node(edge.Target)
		if target == nil || target.Kind != project.Model || edge.Unordered {
			continue
		}
		if why := whyForbidden(s, node, target); why != "" {
			at := narrowed(edge.Location, edge.NameSpan)
			found = append(found, diag.Errorf(diag.PrivateRef, at, "The model '%s' %s", target.DisplayName(), why))
		}
	}
	return found
}

// dbtKinds are the nodes that dbt holds to a model's access.
var dbtKinds = []project.Kind{project.Model, project.Snapshot, project.Test, project.Analysis, project.Exposure}

func whyForbidden(s *snapshot.Snapshot, from, target *snapshot.Node) string {
	access := target.Config().Get("access")
	isRestricted := target.Package != from.Package && target.Package.RestrictsAccess
	if isRestricted && (access == nil || access == "protected" || access == "private") {
		return "is not public, and the package '" + target.Package.Name + "' restricts access"
	}
	if access != "private" {
		return ""
	}
	own, theirs := groupOf(s, from), target.Config().Get("group")
	if _, isUnknown := data.UnknownIn([]any{own, theirs}); isUnknown || own != nil && data.String(own) == data.String(theirs) {
		return ""
	}
	if theirs == nil {
		return "is private, and in no group"
	}
	return "is private to the group '" + data.String(theirs) + "'"
}

// groupOf gives a generic test the group of the model that it tests.
func groupOf(s *snapshot.Snapshot, node *snapshot.Node) any {
	if node.Test != nil {
		if subject := s.Node(node.Edges[0].Target); subject != nil && subject.Config().Get("group") != nil {
			return subject.Config().Get("group")
		}
	}
	return node.Config().Get("group")
}
