package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Node: checkNameTaken, File: checkDocBlocks}) }

// checkNameTaken reports a name that two enabled resources of one package have.
func checkNameTaken(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	if node.Test != nil || node.Kind == project.Operation {
		return nil
	}
	for _, other := range s.Named(node.Kind, node.LookupName()) {
		if other.ID != node.ID && clashes(node, other) {
			d := diag.Errorf(diag.DuplicateName, node.Location, "The name '%s' is also that of the %s in %s",
				node.DisplayName(), kindWord(other.Kind), other.File())
			d.Related = []diag.Note{{Location: other.Location, Message: "also declared here"}}
			return []diag.Diagnostic{d.WithHelp("Rename or disable one of the two.")}
		}
	}
	return checkRelationTaken(s, node)
}

// checkRelationTaken reports two nodes of which each would overwrite the other's table.
func checkRelationTaken(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	other := s.SharingRelation(node)
	if other == nil {
		return nil
	}
	// The project's real target, or a package that is missing, may name the schemas otherwise.
	if s.Project.Target.Implicit && (node.Discovery.ReadTarget || other.Discovery.ReadTarget) || len(s.Project.MissingPackages) > 0 {
		return nil
	}
	relation := node.Relation()
	d := diag.Errorf(diag.DuplicateName, node.Location, "The relation %s.%s is also that of the %s '%s'",
		relation.Schema, relation.Identifier, kindWord(other.Kind), other.DisplayName())
	d.Related = []diag.Note{{Location: other.Location, Message: "also built here"}}
	return []diag.Diagnostic{d.WithHelp("Give one of the two another alias or schema.")}
}

// clashes reports whether a namesake of a node is one that a reference could not tell from it.
func clashes(node, other *snapshot.Node) bool {
	if node.Config().MayBeDisabled() || other.Config().MayBeDisabled() {
		return false
	}
	isRival := other.Enabled && other.Test == nil && other.Kind.Namespace() == node.Kind.Namespace()
	sameName := other.Package == node.Package && other.Version == node.Version
	// Unit tests of different models may share a name.
	return isRival && sameName && (node.Kind != project.UnitTest || slices.Equal(node.FQN, other.FQN))
}

func checkDocBlocks(s *snapshot.Snapshot, file *snapshot.File) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, doc := range file.Declared.Docs {
		if first := s.Doc(doc.Package, doc.Package.Name, doc.Name); first != doc {
			d := diag.Errorf(diag.DuplicateName, doc.Location, "The docs block '%s' is also defined in %s",
				doc.Name, first.Location.File)
			d.Related = []diag.Note{{Location: first.Location, Message: "also defined here"}}
			found = append(found, d)
		}
	}
	return found
}
