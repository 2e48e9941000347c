package job

import (
	"context"
	"slices"
	"sync"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
	"runnel/runner/state"
)

// warehouse is a command's hold on the target, from the first phase that needs it.
type warehouse struct {
	*runner.Run
	idle engine.Idle
	// tables holds a mutex for each table, so that two targets never write one at once.
	tables sync.Map

	hooks struct {
		sync.Mutex
		started bool
		err     error
		built   []*outcome.Result
	}
}

func (l *lifecycle) connect(ctx context.Context, working []bool) error {
	needed := false
	for i, step := range l.steps {
		needed = needed || working[i] && !kinds[step.Kind].filesOnly
	}
	if !needed || l.warehouse != nil {
		return nil
	}
	options := runner.Options{Open: l.Open, Progress: func(event runner.Event) {
		if event.Kind == runner.Notice {
			l.notice(event.Message)
		}
	}}
	if slices.Contains(l.phases, spec.Build) {
		options.Nodes = l.modelsAndTests()
	}
	run, err := runner.Open(ctx, l.snapshot, options, l.DryRun)
	if err != nil {
		return err
	}
	l.warehouse = &warehouse{Run: run, idle: run.DB.Idle(max(l.Threads, 1))}
	return nil
}

func (l *lifecycle) modelsAndTests() (nodes []*snapshot.Node) {
	for i, step := range l.steps {
		if !l.selected[i] || step.Model == nil {
			continue
		}
		nodes = append(nodes, step.Model)
		for _, child := range l.snapshot.Lookup(l.snapshot.Children(step.Model.ID)) {
			if child.Kind == project.Test && len(child.Parents) == 1 {
				nodes = append(nodes, child)
			}
		}
	}
	return nodes
}

func (w *warehouse) close() error {
	if w == nil {
		return nil
	}
	w.idle.Close()
	return w.Close()
}

// followsClock reports whether a model's windows end at the time of the run.
func followsClock(s *snapshot.Snapshot, model *snapshot.Node) bool {
	incremental := settings.Of(s, model).Incremental
	return incremental != nil && incremental.Cursor != nil && incremental.Cursor.Clock
}

// hold keeps other targets off a table until release is called.
func (w *warehouse) hold(table project.Relation) (release func()) {
	entry, _ := w.tables.LoadOrStore(state.Key(w.DB, table), &sync.Mutex{})
	entry.(*sync.Mutex).Lock()
	return entry.(*sync.Mutex).Unlock
}

// build builds a model. The project's on-run-start hooks run before the first, so a clean job runs none.
func (w *warehouse) build(ctx context.Context, session *engine.Session, model *snapshot.Node, afresh bool) ([]*outcome.Result, error) {
	w.hooks.Lock()
	if !w.hooks.started {
		w.hooks.started, w.hooks.err = true, failureAmong(w.RunStartHooks(ctx))
	}
	err := w.hooks.err
	w.hooks.Unlock()
	if err != nil {
		return nil, err
	}
	results := w.BuildNode(ctx, session, model, afresh)
	w.hooks.Lock()
	defer w.hooks.Unlock()
	w.hooks.built = append(w.hooks.built, results...)
	return results, nil
}

// endHooks runs the project's on-run-end hooks after a phase that built a model.
func (l *lifecycle) endHooks(ctx context.Context) {
	w := l.warehouse
	if w == nil || !w.hooks.started {
		return
	}
	if err := failureAmong(w.RunEndHooks(ctx, w.hooks.built)); err != nil {
		failed := &outcome.Result{Name: "on-run-end", Status: outcome.Error, Message: err.Error()}
		l.end(&Result{Result: failed, Kind: string(project.Operation), Phase: spec.Build})
	}
	w.hooks.started, w.hooks.built = false, nil
}

// failureAmong gives the first failure of a model, its tests or some hooks.
func failureAmong(results []*outcome.Result) error {
	for _, result := range results {
		if result.Status == outcome.Error || result.Status == outcome.Cancelled {
			message := result.Message
			if !result.ResourceType.IsRelation() {
				message = result.Name + ": " + message
			}
			return &outcome.Failure{Code: result.Code, Message: message, Diagnostics: result.Diagnostics, Final: schedule.IsPermanent(result.Err)}
		}
	}
	return nil
}
