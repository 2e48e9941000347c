package runner

import (
	"slices"

	"runnel/analysis/previous"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// Retry narrows the options of a command to what its last run left undone.
func (o *Options) Retry(s *snapshot.Snapshot, last *previous.Results) {
	done := []string{"success", "pass", "no-op"}
	if !s.Project.Options.IsOn("WARN_ERROR") {
		done = append(done, "warn")
	}
	wasTried := last.With(s, func(string) bool { return true })
	isUndone := last.With(s, func(status string) bool { return !slices.Contains(done, status) })
	selected := map[project.ID]bool{}
	for _, node := range o.Nodes {
		selected[node.ID] = true
	}
	o.Only = map[project.ID]bool{}
	for _, node := range s.Nodes() {
		// A test that passed on rows which were then not published must see the new ones.
		guardsUndone := node.Kind == project.Test && wasTried(node) && slices.ContainsFunc(s.Lookup(node.Parents), isUndone)
		if node.Kind == project.Operation || !isUndone(node) && !guardsUndone {
			continue
		}
		if o.Only[node.ID] = true; !selected[node.ID] {
			o.Nodes = append(o.Nodes, node)
		}
	}
}
