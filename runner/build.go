package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"runnel/analysis/duration"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/outcome"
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
	err := r.open(ctx, false)
	switch {
	case errors.Is(err, engine.ErrNoDriver):
		err = r.workWithoutWriting(ctx)
	case err != nil:
		return nil, err
	case r.isAllForDbt():
		err = errors.Join(r.Close(), r.handAllToDbt(ctx, "Runnel can't share a database in memory, and some nodes need dbt"))
	case len(r.options.Dbt.Arguments) > 0 && !slices.ContainsFunc(r.nodes, func(node *snapshot.Node) bool { return r.needsDbt(node) != "" }):
		return nil, errors.Join(errNothingForDbt, r.Close())
	default:
		r.work(ctx)
		err = r.Close()
	}
	if err != nil && len(r.report.Results) == 0 {
		return nil, err
	}
	return r.wrapUp(ctx, err), nil
}

// wrapUp records a run that has a report. An error no longer fails it, so the user is only told of one.
func (r *Run) wrapUp(ctx context.Context, err error) *outcome.Report {
	if err = errors.Join(err, r.record(context.WithoutCancel(ctx))); err != nil {
		r.Notice("The run could not be wrapped up: " + err.Error())
	}
	return &r.report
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
	r.total = len(r.nodes) + countRunHooks(r.Snapshot)
	r.RunStartHooks(ctx)
	if !r.report.Failed() || !r.Snapshot.Project.Flags.Bool("skip_nodes_if_on_run_start_fails", true) {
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

// RetryNotice tells the user of a failed try that is not the last.
func RetryNotice(name string, err error, wait time.Duration) string {
	return fmt.Sprintf("%s failed, and is tried again in %s: %v", name, duration.Period{Fixed: wait}, err)
}
