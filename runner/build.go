package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runnel/analysis/settings"
	"time"

	"runnel/analysis/duration"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// Build materializes and tests the selection in graph order. With an error nothing ran, and there is no report.
func Build(ctx context.Context, s *snapshot.Snapshot, options Options) (*outcome.Report, error) {
	return Execute(ctx, s, BuildCommand, options)
}

// Test runs the tests of the selection alone, and checks freshness if asked to.
func Test(ctx context.Context, s *snapshot.Snapshot, options Options) (*outcome.Report, error) {
	return Execute(ctx, s, TestCommand, options)
}

func (r *Run) execute(ctx context.Context) (*outcome.Report, error) {
	if err := checkProject(r.Snapshot); err != nil {
		return nil, err
	}
	if len(r.nodes) == 0 && r.Warnings.IsError(settings.NothingToDo) {
		return nil, errors.New("the selection holds nothing to do, and the project's warn_error makes that an error")
	}
	if len(r.nodes) == 0 {
		return &r.report, nil
	}
	// What we refuse, the user's dbt may build, so even then the target is looked at first.
	refused := r.refusals()
	err := r.open(ctx, len(refused) > 0)
	switch {
	case errors.Is(err, engine.ErrNoDriver):
		err = r.handToDbt(ctx)
	case err != nil:
		return nil, err
	case len(refused) > 0:
		r.refuse(refused)
		err = r.Close()
	default:
		r.work(ctx)
		err = r.Close()
	}
	if err != nil && len(r.report.Results) == 0 {
		return nil, err
	}
	if err = errors.Join(err, r.record(context.WithoutCancel(ctx))); err != nil {
		r.Notice("The run could not be wrapped up: " + err.Error())
	}
	return &r.report, nil
}

func (r *Run) work(ctx context.Context) {
	if len(r.nodes) == 0 {
		return
	}
	ctx, release := r.options.WithinRunLimit(ctx)
	defer release()
	if !r.hasRunHooks() {
		r.total = len(r.nodes)
		r.schedule(ctx)
		return
	}
	r.total = len(runHooks(r.Snapshot, onRunStart)) + len(r.nodes) + len(runHooks(r.Snapshot, onRunEnd))
	if r.RunStartHooks(ctx); !r.report.Failed() || !r.Snapshot.Project.Flags.Bool("skip_nodes_if_on_run_start_fails", true) {
		r.schedule(ctx)
	} else {
		r.skipAll(r.nodes, "an on-run-start hook failed")
	}
	r.RunEndHooks(ctx, r.report.Results)
}

func (r *Run) skipAll(nodes []*snapshot.Node, because string) {
	for _, node := range nodes {
		r.end(outcome.Skip(node, because))
	}
}

// Threads is how many nodes the run works on at once.
func (r *Run) Threads() int {
	if r.DB != nil && r.DB.OneWriter {
		return 1
	}
	return cmp.Or(r.options.Threads, r.Snapshot.Project.Target.Threads, 1)
}

func (r *Run) schedule(ctx context.Context) {
	nodes, tasks := order(r.Snapshot, r.nodes)
	results, idle := make([]*outcome.Result, len(r.nodes)), r.DB.Idle(min(r.Threads(), len(r.nodes)))
	defer idle.Close()
	for i, node := range r.nodes {
		tasks[i].Limits = r.options.LimitsOf(node.Kind)
		tasks[i].Run = func(ctx context.Context, _ int) error {
			if results[i] = r.gates.Result(node); results[i] != nil {
				return results[i].Err
			}
			session, err := idle.Take(ctx)
			if err != nil {
				return err
			}
			a := r.Attempt(session, node)
			defer func() {
				idle.GiveBack(session, results[i] != nil && results[i].Status == outcome.Success && !a.RanStatements)
			}()
			results[i] = r.try(ctx, a, false)
			return results[i].Err
		}
	}
	schedule.Run(ctx, tasks, schedule.Options{
		Threads: r.Threads(), FailFast: r.options.FailFast,
		OnStart: func(task, _ int) { r.tell(Event{Kind: Started, Name: nodes[task].DisplayName()}) },
		OnRetry: func(task int, err error, wait time.Duration) {
			r.Notice(RetryNotice(nodes[task].DisplayName(), err, wait))
		},
		OnEnd: func(task int, scheduled schedule.Outcome) {
			r.end(r.conclude(nodes[task], results[task], scheduled, nodes[scheduled.Blocker]))
		},
	})
}

// RetryNotice tells the user of a failed try that is not the last.
func RetryNotice(name string, err error, wait time.Duration) string {
	return fmt.Sprintf("%s failed, and is tried again in %s: %v", name, duration.Period{Fixed: wait}, err)
}

// conclude joins the result of a node's last try, if it had any, with what the scheduler knows.
func (r *Run) conclude(node *snapshot.Node, result *outcome.Result, scheduled schedule.Outcome, blocker *snapshot.Node) *outcome.Result {
	if gated := r.gates.Result(node); gated != nil {
		return gated
	}
	if result == nil {
		result = outcome.NewResult(node)
	}
	result.Conclude(scheduled, blocker.DisplayName())
	return result
}
