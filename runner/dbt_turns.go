package runner

// On an engine of its own, Runnel builds what it can and hands the other nodes to the user's dbt. The two take turns:
// dbt is slow to start, and on DuckDB only one of them can have the file.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/handoff"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
	"runnel/runner/state"
)

// needsDbt names what a node has that only dbt can build, or is "".
func (r *Run) needsDbt(node *snapshot.Node) string {
	if !node.IsWritten() || !r.buildsAssets() || r.Command == CloneCommand {
		return ""
	}
	return settings.Of(r.Snapshot, node).ForDbt()
}

// checkForDbt says why a node that needs dbt can't be handed to it.
func (r *Run) checkForDbt(node *snapshot.Node) error {
	if err := cmp.Or(attempt.CheckCompiles(r.Snapshot, node), r.checkTableIsOwn(node)); err != nil {
		return err
	}
	_, obstacle := handoff.Program(r.Snapshot)
	switch {
	case r.options.Committed:
		obstacle = errors.New("dbt can't build what is --committed")
	case r.Baseline != nil && r.Baseline.Favor:
		obstacle = errors.New("under --favor-state dbt would pass over the tables that this run builds")
	}
	if obstacle != nil {
		failure := attempt.CheckSettings(node, settings.Of(r.Snapshot, node))
		failure.Message += ". Your dbt could, but " + obstacle.Error()
		failure.Code, failure.Diagnostics = diag.Unsupported, []diag.Diagnostic{diag.Errorf(diag.Unsupported, failure.Diagnostics[0].Location, "%s", failure.Message)}
		return failure
	}
	if refusal := r.dbtRequest(nil, "").Refusal(node); refusal != nil {
		return refusal
	}
	return nil
}

// isAllForDbt reports whether dbt must do the whole run, since the database is in memory and so can't be shared.
func (r *Run) isAllForDbt() bool {
	return r.DB.InMemory && slices.ContainsFunc(r.nodes, func(node *snapshot.Node) bool { return r.needsDbt(node) != "" && r.checkForDbt(node) == nil })
}

// addDbtTurns gives the tasks of the nodes that need dbt to as few turns as their order allows.
func (w *workload) addDbtTurns() {
	isHanded := make([]bool, len(w.tasks))
	for i, node := range w.run.nodes {
		if w.run.needsDbt(node) == "" {
			continue
		}
		err := w.run.checkForDbt(node)
		w.tasks[i].Run, w.tasks[i].Attempts = func(context.Context, int) error { return w.results[i].Err }, 1
		if failure, isRefused := errors.AsType[*outcome.Failure](err); isRefused {
			w.results[i] = outcome.Failed(node, failure)
		}
		isHanded[i] = err == nil
	}
	if !slices.Contains(isHanded, true) {
		return
	}
	for _, turn := range schedule.Turns(w.tasks, isHanded) {
		turn.Task.Limits = schedule.Limits{MaxRuntime: w.run.options.LimitsOf(project.Model).MaxRuntime}
		turn.Task.Run = func(ctx context.Context, _ int) error { return w.takeDbtTurn(ctx, turn.Members) }
		w.tasks, w.nodes = append(w.tasks, turn.Task), append(w.nodes, w.nodes[turn.Members[0]])
	}
}

// takeDbtTurn has dbt build some nodes while nothing else runs. It fails only if the run can't go on.
func (w *workload) takeDbtTurn(ctx context.Context, tasks []int) error {
	r, taskOf := w.run, map[project.ID]int{}
	var nodes []*snapshot.Node
	for _, task := range tasks {
		if !w.isReported[task] { // One that is reported already was skipped.
			nodes, taskOf[w.nodes[task].ID] = append(nodes, w.nodes[task]), task
		}
	}
	if len(nodes) == 0 {
		return nil
	}
	request := r.dbtRequest(nodes, "Runnel does not support "+r.needsDbt(nodes[0]))
	request.Setup = w.setup()
	request.WithoutHooks = len(request.Setup) > 0 || countRunHooks(r.Snapshot) > 0
	request.OnEnd = func(result *outcome.Result) {
		task, isAsked := taskOf[result.Node.ID]
		if !isAsked || result.UniqueID != result.Node.UniqueID() {
			r.end(result)
		} else if w.results[task] = result; result.Status != outcome.Skipped {
			w.report(task, result)
		}
	}
	var failed error
	err := w.withoutDatabase(ctx, func() { failed = request.Run(ctx) })
	r.recount()
	for _, node := range nodes {
		w.failUnbuilt(taskOf[node.ID], failed)
	}
	if err == nil {
		err = w.recordDbtBuilds(context.WithoutCancel(ctx), tasks)
	}
	if err != nil {
		r.Notice("The run can't go on after dbt's turn: " + err.Error())
	}
	return err
}

// failUnbuilt keeps the readers of a node that dbt has not built from running.
func (w *workload) failUnbuilt(task int, failed error) {
	if result := w.results[task]; result == nil || result.Status == outcome.Skipped {
		node, cause := w.nodes[task], cmp.Or(failed, errors.New("dbt skipped it"))
		w.results[task] = outcome.Failed(node, outcome.FailAt(node, diag.BuildError, "%v", cause))
	}
}

// setup is what hooks have run so far that a database forgets when it is closed.
func (w *workload) setup() []string { return slices.Concat(w.earlierSetup, w.run.DB.SetupSoFar()) }

// withoutDatabase lets go of a database's file for as long as dbt needs it.
func (w *workload) withoutDatabase(ctx context.Context, use func()) error {
	r := w.run
	if !r.DB.HoldsFile {
		use()
		return nil
	}
	w.earlierSetup = w.setup()
	w.idle.Close()
	if err := r.Close(); err != nil {
		return err
	}
	use()
	closed, finishing := r.DB, context.WithoutCancel(ctx)
	if err := r.Connect(finishing, r.options.Open, false); err != nil {
		r.DB = closed
		return err
	}
	w.idle = r.DB.Idle(r.Threads())
	if err := r.DB.Lock(ctx); err != nil {
		return err
	}
	return r.WithSession(finishing, func(session *engine.Session) (err error) {
		// Another run may have had the file meanwhile.
		if r.State, err = state.Load(finishing, session); err != nil {
			return err
		}
		r.builder.State = r.State
		return cmp.Or(session.ExecAll(finishing, w.earlierSetup...), r.Defer(finishing, session, r.ownNodes()))
	})
}

func (w *workload) recordDbtBuilds(ctx context.Context, tasks []int) error {
	r := w.run
	return r.WithSession(ctx, func(session *engine.Session) error {
		for _, task := range tasks {
			if result := w.results[task]; result != nil && result.Status == outcome.Success {
				a := r.Attempt(session, result.Node)
				a.Result = result
				if err := r.builder.RecordOthersBuild(ctx, a); err != nil {
					return fmt.Errorf("recording the build of %s: %w", result.Name, err)
				}
			}
		}
		return nil
	})
}
