package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Node: checkHardCodedTables}) }

func checkHardCodedTables(s *snapshot.Snapshot, node *snapshot.Node) (found []diag.Diagnostic) {
	if len(node.NamedTables) == 0 || node.Kind.Namespace() != project.Model && node.Kind != project.Test {
		return nil
	}
	if len(checkCursorInputs(s, node)) > 0 {
		return nil // That error has the same cause.
	}
	for _, named := range node.NamedTables {
		meant := s.StoredAs(named.ID)
		// The order of a build is right if the node depends on the table anyway. A ref to a child would make a cycle.
		if meant == nil || meant.ID == node.ID || slices.Contains(node.Parents, meant.ID) || slices.Contains(meant.Parents, node.ID) {
			continue
		}
		call := s.Project.Authoring.Call(meant.Resource)
		severity, effect := diag.Warning, "may be built first, and reads that table in every target"
		if meant.Kind == project.Source {
			if !named.Exact {
				continue // No order is wrong, and each caller of the macro would be told the same.
			}
			// Nothing builds a source, so no order is wrong.
			severity, effect = diag.Hint, "is not selected with it, and does not follow it to another place"
		}
		d := diag.Warningf(diag.HardCodedTable, named.Location, "This is the table of the %s '%s', but '%s' does not depend on it: it %s",
			meant.Kind, meant.DisplayName(), node.Name, effect).WithSeverity(severity).WithHelp("Write " + call + ".")
		if named.Exact {
			d.Fixes = []diag.Fix{{Title: "Replace with " + call, Span: named.Span, NewText: call}}
		}
		found = append(found, d)
	}
	return found
}
