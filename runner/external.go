package runner

import (
	"context"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/materialize"
)

// registerExternal does the work of dbt-duckdb's macro register_upstream_external_models, if a hook calls that.
// A database in memory starts with no views of the files that earlier runs wrote.
func (r *Run) registerExternal(ctx context.Context, session *engine.Session, hook *snapshot.Node) error {
	if !slices.Contains(hook.Discovery.MacroNames, "register_upstream_external_models") {
		return nil
	}
	seen := map[project.ID]bool{}
	for _, node := range r.nodes {
		seen[node.ID] = true
	}
	for pending := slices.Clone(r.nodes); len(pending) > 0; pending = pending[1:] {
		for _, parent := range r.Snapshot.Lookup(pending[0].Parents) {
			switch how := parent.Materialization(); {
			case seen[parent.ID]:
			case how == project.AsEphemeral:
				pending = append(pending, parent)
			case how == project.AsExternal:
				if err := materialize.RegisterExternal(ctx, r.Attempt(session, parent)); err != nil {
					return err
				}
			}
			seen[parent.ID] = true
		}
	}
	return nil
}
