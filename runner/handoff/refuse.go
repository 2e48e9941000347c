package handoff

import (
	"slices"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner/outcome"
)

// Refusal says why a node can't be handed over, or is nil.
func (r Request) Refusal(node *snapshot.Node) *outcome.Failure {
	adapter := r.Snapshot.Project.Target.Adapter
	switch {
	case node.Materialization() == project.AsIncremental && node.Config().Own("cursor") != nil:
		return outcome.FailAtKey(node, "cursor", diag.Unsupported, "The cursor model '%s' can't be built on %s: dbt would have to build it, and would ignore the cursor", node.Name, adapter)
	case node.Materialization() == project.AsImport:
		return outcome.FailAt(node, diag.Unsupported, "'%s' can't be imported on %s: Runnel has no driver for it, and dbt would ignore the import", node.DisplayName(), adapter)
	case r.NoCheck || r.Command == "clone" || node.Kind == project.Source:
		return nil
	}
	found := diag.Normalize(r.errorsIn(node, map[project.ID]bool{}))
	if len(found) == 0 {
		return nil
	}
	found[0].Help = "dbt was not started. To let it try all the same, add --no-check."
	return outcome.FailureOf(found...)
}

// errorsIn gives the checker's errors in what dbt may run for a node: its own file, and its ephemeral ancestors.
func (r Request) errorsIn(node *snapshot.Node, seen map[project.ID]bool) []diag.Diagnostic {
	seen[node.ID] = true
	rebuilds := settings.FullRefresh(node, r.FullRefresh)
	found := slices.DeleteFunc(outcome.ErrorsAmong(lint.Node(r.Snapshot, node)), func(d diag.Diagnostic) bool {
		return d.File != node.File() || rebuilds && compile.IsOnlyOnIncrementalRuns(d)
	})
	for _, parent := range r.Snapshot.Lookup(node.Parents) {
		if parent.Materialization() == project.AsEphemeral && !seen[parent.ID] {
			found = append(found, r.errorsIn(parent, seen)...)
		}
	}
	return found
}
