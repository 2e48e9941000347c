package runner

import (
	"context"
	"time"

	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// workload is the nodes of a run as tasks for the scheduler.
type workload struct {
	run *Run
	// tasks start with one for each of the run's nodes. nodes has the node that each task stands for.
	tasks []schedule.Task
	nodes []*snapshot.Node
	// results has that of the last try at each of the run's nodes.
	results    []*outcome.Result
	isReported []bool
	idle       engine.Idle
	// earlierSetup is the SetupSoFar of the times before the database was opened again.
	earlierSetup []string
}

func (r *Run) schedule(ctx context.Context) {
	count := len(r.nodes)
	w := &workload{run: r, results: make([]*outcome.Result, count), isReported: make([]bool, count), idle: r.DB.Idle(min(r.Threads(), count))}
	defer func() { w.idle.Close() }()
	w.nodes, w.tasks = order(r.Snapshot, r.nodes)
	for i, node := range r.nodes {
		w.tasks[i].Limits = r.options.LimitsOf(node.Kind)
		w.tasks[i].Run = func(ctx context.Context, _ int) error { return w.try(ctx, i) }
	}
	w.addDbtTurns()
	isOpen := func(task int) bool { return task < count && !w.isReported[task] }
	schedule.Run(ctx, w.tasks, schedule.Options{
		Threads: r.Threads(), FailFast: r.options.FailFast,
		OnStart: func(task, _ int) {
			if isOpen(task) {
				r.tell(Event{Kind: Started, Name: w.nodes[task].DisplayName()})
			}
		},
		OnRetry: func(task int, err error, wait time.Duration) {
			r.Notice(RetryNotice(w.nodes[task].DisplayName(), err, wait))
		},
		OnEnd: func(task int, scheduled schedule.Outcome) {
			if isOpen(task) {
				w.report(task, w.conclude(task, scheduled))
			}
		},
	})
}

func (w *workload) try(ctx context.Context, task int) error {
	r, node := w.run, w.nodes[task]
	if w.results[task] = r.gates.Result(node); w.results[task] != nil {
		return w.results[task].Err
	}
	session, err := w.idle.Take(ctx)
	if err != nil {
		return err
	}
	a := r.Attempt(session, node)
	defer func() {
		w.idle.GiveBack(session, w.results[task] != nil && w.results[task].Status == outcome.Success && !a.RanStatements)
	}()
	w.results[task] = r.try(ctx, a, false)
	return w.results[task].Err
}

// conclude joins the result of a node's last try, if it had any, with what the scheduler knows.
func (w *workload) conclude(task int, scheduled schedule.Outcome) *outcome.Result {
	if gated := w.run.gates.Result(w.nodes[task]); gated != nil {
		return gated
	}
	result := w.results[task]
	if result == nil || scheduled.Status == schedule.Skipped {
		result = outcome.NewResult(w.nodes[task])
	}
	result.Conclude(scheduled, w.nodes[scheduled.Blocker].DisplayName())
	return result
}

func (w *workload) report(task int, result *outcome.Result) {
	w.isReported[task] = true
	w.run.end(result)
}
