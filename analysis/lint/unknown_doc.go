package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Properties: checkDescriptions}) }

func checkDescriptions(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	found := checkDocUses(s, node.Package, node.Properties.Description)
	for i := range node.Properties.Columns {
		found = append(found, checkDocUses(s, node.Package, node.Properties.Columns[i].Description)...)
	}
	return found
}

func checkDocUses(s *snapshot.Snapshot, from *project.Package, description project.Description) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, use := range description.Docs {
		if s.Doc(from, use.Package, use.Name) != nil || len(s.Project.MissingPackages) > 0 {
			continue
		}
		var names []string
		for doc := range s.Docs() {
			names = append(names, doc.Name)
		}
		found = append(found, diag.Errorf(diag.UnknownDoc, use.Location, "Unknown docs block '%s'", use.Name).
			Suggest(use.Name, use.Location.Span, slices.Values(names)))
	}
	return found
}
