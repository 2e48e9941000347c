package runner

import (
	"context"
	"fmt"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/handoff"
	"runnel/runner/outcome"
)

func (p *planner) planForDbt(_ context.Context, node *snapshot.Node, asset *PlannedAsset) error {
	asset.Action, asset.Reason = "dbt", "Runnel has no driver for "+p.Snapshot.Project.Target.Adapter+", so your dbt builds it"
	if failure := handoff.Refusal(p.Snapshot, node); failure != nil {
		return failure
	}
	return nil
}

// handToDbt runs the selection with the user's own dbt, and reads its results back.
func (r *Run) handToDbt(ctx context.Context) error {
	refused := map[project.ID]*outcome.Failure{}
	for _, node := range r.nodes {
		if failure := handoff.Refusal(r.Snapshot, node); failure != nil {
			refused[node.ID] = failure
		}
	}
	if len(refused) > 0 {
		r.refuse(refused)
		return nil
	}
	if o := r.options; o.OnlyStale || o.NoStale || o.Committed || o.Freshness {
		return fmt.Errorf("--stale, --no-stale, --committed and --freshness need a driver, and Runnel has none for %s", r.Snapshot.Project.Target.Adapter)
	}
	ctx, release := r.options.WithinRunLimit(ctx)
	defer release()
	r.total = len(r.nodes)
	request := handoff.Request{Invocation: r.Invocation, Nodes: r.nodes, FailFast: r.options.FailFast, Threads: r.options.Threads}
	results, err := request.Run(ctx)
	for _, result := range results {
		if result.Status == outcome.Success && result.Node.IsWritten() {
			result.Fingerprint = r.sums.Of(ctx, r.Snapshot, result.Node).All
		}
		r.end(result)
	}
	return err
}
