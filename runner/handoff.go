package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/handoff"
	"runnel/runner/outcome"
)

// DbtOptions count where the user's dbt does the work.
type DbtOptions struct {
	// Selection, if set, is how the user asked for the nodes.
	Selection *selection.Request
	// NoCheck starts dbt even on SQL in which the checker has found an error.
	NoCheck bool
	// Arguments go to dbt as they are.
	Arguments []string
}

var errNothingForDbt = errors.New("what follows -- is for dbt, and Runnel does all of this work by itself")

// dbtRequest is how this run would hand some nodes to dbt.
func (r *Run) dbtRequest(nodes []*snapshot.Node, because string) handoff.Request {
	o := r.options
	return handoff.Request{
		Invocation: r.Invocation, Nodes: nodes, Because: because,
		FailFast: o.FailFast, NoCheck: o.Dbt.NoCheck, Threads: o.Threads, Cursor: o.Cursor, Extra: o.Dbt.Arguments,
		OnStart: func(node *snapshot.Node) { r.tell(Event{Kind: Started, Name: node.DisplayName()}) },
	}
}

func (r *Run) noDriver() string { return handoff.Reason(r.Snapshot, engine.ErrNoDriver) }

func (p *planner) planForDbt(_ context.Context, node *snapshot.Node, asset *PlannedAsset) error {
	asset.Action, asset.Reason = "dbt", p.noDriver()+", so your dbt builds it"
	if failure := p.dbtRequest(nil, "").Refusal(node); failure != nil {
		return failure
	}
	return nil
}

// handToDbt runs the selection with the user's own dbt, on a warehouse that Runnel does not write to.
func (r *Run) handToDbt(ctx context.Context) error { return r.handAllToDbt(ctx, r.noDriver()) }

func (r *Run) handAllToDbt(ctx context.Context, because string) error {
	request := r.dbtRequest(r.nodes, because)
	r.total = len(r.report.Results) + len(r.nodes)
	if r.refuseAny(request) {
		return nil
	}
	addsFreshness := r.options.Freshness && r.Command != FreshnessCommand
	if r.options.OnlyStale || r.options.NoStale || r.options.Committed || addsFreshness {
		return fmt.Errorf("%s, and dbt has no --stale, --no-stale, --committed or --freshness", because)
	}
	if r.hasWholeSelection() {
		request.Selection = r.options.Dbt.Selection
	}
	request.OnEnd = func(result *outcome.Result) {
		if result.Status == outcome.Success && result.Node.IsWritten() && !r.Empty && r.Baseline == nil {
			result.Fingerprint = r.sums.Of(ctx, r.Snapshot, result.Node).All
		}
		r.end(result)
	}
	ctx, release := r.options.WithinRunLimit(ctx)
	defer release()
	defer r.recount()
	return request.Run(ctx)
}

// hasWholeSelection reports whether the run still has all the nodes that dbt would take from the user's selection.
func (r *Run) hasWholeSelection() bool {
	count := 0
	for _, node := range r.options.Nodes {
		if isWork(r.Snapshot, node, r.options.Freshness) && worksOn(r.Command, node, r.options.Freshness) {
			count++
		}
	}
	return count == len(r.nodes)
}

// mayPassSelection is false for a selection that starts from a node which dbt does not have, such as a cube.
func mayPassSelection(options Options) bool {
	asked := options.Dbt.Selection
	isOurs := func(node *snapshot.Node) bool { return slices.Contains(handoff.RunnelKinds, node.Kind) }
	return asked != nil && (len(asked.Select) == 0 && asked.Selector == "" || !slices.ContainsFunc(options.Nodes, isOurs))
}

// refuseAny ends the run before any work if dbt must not get one of the nodes.
func (r *Run) refuseAny(request handoff.Request) bool {
	refused := map[project.ID]*outcome.Failure{}
	for _, node := range r.nodes {
		if failure := request.Refusal(node); failure != nil {
			refused[node.ID] = failure
		}
	}
	if len(refused) == 0 {
		return false
	}
	var others []*snapshot.Node
	for _, node := range r.nodes {
		failure := refused[node.ID]
		if failure == nil {
			others = append(others, node)
			continue
		}
		if failure.Code == diag.Unsupported {
			failure.Diagnostics[0].Help = "Nothing was built. To build the rest, add --exclude " + node.Name + "+."
		}
		r.end(outcome.Failed(node, failure))
	}
	r.skipAll(others, "the selection holds something that can't be built")
	return true
}

// recount masks and sums up the results again, since dbt's artifacts may have corrected what its log had said.
func (r *Run) recount() {
	r.mu.Lock()
	defer r.mu.Unlock()
	results := r.report.Results
	r.report.Results, r.report.Summary = results[:0], outcome.Summary{}
	for _, result := range results {
		result.Mask(r.Snapshot.Project.Target.Secrets)
		r.report.Add(result)
	}
}
