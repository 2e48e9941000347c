package lint

import (
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Node: checkCursorInputs}) }

// checkCursorInputs is P011: a cursor's window is read from the model's inputs, so it needs at least one.
func checkCursorInputs(_ *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	config := node.Config()
	hasCursor := node.Kind == project.Model && config.Materialized() == "incremental" && config.Own("cursor") != nil
	if !hasCursor {
		return nil
	}
	hasWindow := len(node.Edges) > 0 || hasEntries(config.Own("cursor_inputs")) || config.Own("microbatch_strategy") == "rolling_window"
	if hasWindow || diag.HasErrors(node.Discovery.Diagnostics) {
		return nil
	}
	return []diag.Diagnostic{diag.Errorf(diag.CursorWithoutInputs, node.ConfigPlace("cursor"),
		"Incremental model '%s' has a cursor, but reads no ref, source or seed and lists no cursor_inputs", node.Name).
		WithHelp("The cursor's window comes from the model's inputs. Read the table through ref or source instead of by its name.")}
}

func hasEntries(value any) bool {
	entries, isMap := value.(data.Map)
	return len(entries) > 0 || !isMap && len(data.List(value)) > 0
}
