package runner

// On a warehouse that Runnel only reads, it still runs the tests and checks of freshness that need no more than that.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/report"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/handoff"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
	"runnel/runner/verify"
)

// workWithoutWriting runs what it can of a command that builds nothing, and hands the rest to dbt.
func (r *Run) workWithoutWriting(ctx context.Context) error {
	if r.buildsAssets() || len(r.options.Dbt.Arguments) > 0 {
		return r.handToDbt(ctx)
	}
	if err := r.checkByReading(ctx); err != nil || len(r.nodes) == 0 {
		return err
	}
	r.options.Freshness = r.options.Freshness && slices.ContainsFunc(r.nodes, verify.HasFreshness)
	ended := len(r.report.Results)
	err := r.handAllToDbt(ctx, "Runnel can't run these checks on "+r.Snapshot.Project.Target.Adapter)
	if err == nil || ended == 0 || len(r.report.Results) > ended {
		return err
	}
	// There is a report already, which must not be green.
	for _, node := range r.nodes {
		r.end(outcome.Failed(node, outcome.FailAt(node, diag.Unsupported, "%v", err)))
	}
	return nil
}

// checkByReading leaves in r.nodes what is for dbt.
func (r *Run) checkByReading(ctx context.Context) error {
	if reason := r.projectNeedsDbt(); reason != "" {
		r.leaveToDbt(reason, r.nodes)
		return nil
	}
	switch err := r.Connect(ctx, r.options.Open, true); {
	case errors.Is(err, engine.ErrLeftToDbt):
		r.leaveToDbt(handoff.Reason(r.Snapshot, err), r.nodes)
		return nil
	case errors.Is(err, engine.ErrNoDriver):
		return nil
	case err != nil:
		return err
	}
	defer r.Close()
	ctx, release := r.options.WithinRunLimit(ctx)
	defer release()
	err := r.WithSession(ctx, func(session *engine.Session) error { return r.Defer(ctx, session, nil) })
	if errors.Is(err, engine.ErrLeftToDbt) {
		r.leaveToDbt(handoff.Reason(r.Snapshot, err), r.nodes)
		return nil
	} else if err != nil {
		return err
	}
	r.total = len(r.nodes)
	left := r.checkEach(ctx)
	r.nodes = nil
	for _, reason := range slices.Sorted(maps.Keys(left)) {
		if ctx.Err() != nil || r.options.FailFast && r.report.Failed() {
			r.skipAll(left[reason], "the run was stopped")
			continue
		}
		r.leaveToDbt(reason, left[reason])
		r.nodes = append(r.nodes, left[reason]...)
	}
	slices.SortFunc(r.nodes, snapshot.Compare)
	return nil
}

func (r *Run) leaveToDbt(reason string, nodes []*snapshot.Node) {
	what := report.Count(len(nodes), "check")
	if len(nodes) == 1 {
		what = nodes[0].DisplayName()
	}
	r.Notice(fmt.Sprintf("Left to dbt: %s. %s.", what, reason))
}

func (r *Run) projectNeedsDbt() (reason string) {
	if r.hasRunHooks() && countRunHooks(r.Snapshot) > 0 {
		return "The project has run hooks"
	}
	p := r.Snapshot.Project
	for _, name := range []string{"test_default", "unit_default", "test_" + p.Target.Adapter, "unit_" + p.Target.Adapter} {
		if r.Snapshot.Macros.Find(p.Root(), p.Root().Name, "materialization_"+name) != nil {
			return "The project has its own materialization for tests"
		}
	}
	return strings.Join(settings.Refusals(p), "; ")
}

// settingsNeedDbt says why a node is for dbt, as far as that can be known before it is rendered.
func (r *Run) settingsNeedDbt(node *snapshot.Node) (reason string) {
	read := settings.Of(r.Snapshot, node)
	unsupported := slices.IndexFunc(read.Problems, func(problem settings.Problem) bool { return problem.Cause == settings.Unsupported })
	connection := slices.IndexFunc(r.DB.ConnectionSettings, func(key string) bool { return node.Config().Get(key) != nil })
	switch {
	case verify.StoresFailures(node):
		return "Storing failures writes"
	case read.Header != "":
		return "A sql_header may write"
	case unsupported >= 0:
		return read.Problems[unsupported].Message
	case connection >= 0:
		return "The setting " + r.DB.ConnectionSettings[connection] + " changes the connection"
	}
	return ""
}

// checkEach ends the nodes that it can run, and gives the others by the reason why it can't.
func (r *Run) checkEach(ctx context.Context) map[string][]*snapshot.Node {
	results, reasons, tasks := make([]*outcome.Result, len(r.nodes)), make([]string, len(r.nodes)), make([]schedule.Task, len(r.nodes))
	for i, node := range r.nodes {
		results[i], reasons[i] = outcome.NewResult(node), r.settingsNeedDbt(node)
		tasks[i].Limits = r.options.LimitsOf(node.Kind)
		tasks[i].Run = func(ctx context.Context, _ int) error {
			if reasons[i] != "" {
				return nil
			}
			r.tell(Event{Kind: Started, Name: node.DisplayName()})
			err := r.WithSession(ctx, func(session *engine.Session) error {
				results[i] = r.try(ctx, r.Attempt(session, node), false)
				return results[i].Err
			})
			switch {
			case errors.Is(err, engine.ErrLeftToDbt):
				reasons[i] = handoff.Reason(r.Snapshot, err)
			case errors.Is(err, engine.ErrReadOnly):
				reasons[i] = "A template runs a statement that could write"
			default:
				return err
			}
			return nil
		}
	}
	left := map[string][]*snapshot.Node{}
	schedule.Run(ctx, tasks, schedule.Options{
		Threads: r.Threads(), FailFast: r.options.FailFast,
		OnEnd: func(i int, scheduled schedule.Outcome) {
			if reasons[i] != "" {
				left[reasons[i]] = append(left[reasons[i]], r.nodes[i])
				return
			}
			results[i].Conclude(scheduled, r.nodes[scheduled.Blocker].DisplayName())
			r.end(results[i])
		},
	})
	return left
}
