package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/template/render"
	"runnel/runner/engine"
	"runnel/runner/state"
	"runnel/runner/write"
)

// work is one try at one node.
type work struct {
	*Run
	session *engine.Session
	node    *snapshot.Node
	result  *Result
	// anew takes a table that exists for none.
	anew bool
	// isIncremental is the answer that templates get.
	isIncremental bool
	// needed are the columns that later runs will need the table to have.
	needed []string
	// ranStatements says that a hook or a template has used the session, and may have changed its settings.
	ranStatements bool
	// rendered is all the SQL that was sent, to find the places of errors.
	rendered []*render.Output
}

func (r *Run) newWork(session *engine.Session, node *snapshot.Node) *work {
	return &work{Run: r, session: session, node: node, result: newResult(node)}
}

func (r *Run) attempt(ctx context.Context, session *engine.Session, node *snapshot.Node) *Result {
	w := r.newWork(session, node)
	return w.settle(ctx, w.do)
}

// settle runs a step and makes the result of its end.
func (w *work) settle(ctx context.Context, step func(context.Context) error) *Result {
	w.result.Started, w.result.Attempts = time.Now(), 1
	if err := step(ctx); err != nil && ctx.Err() != nil {
		w.result.cancel(context.Cause(ctx))
	} else if err != nil {
		w.result.fail(w.explain(ctx, err))
	}
	w.result.Seconds = time.Since(w.result.Started).Seconds()
	return w.result
}

func (w *work) do(ctx context.Context) error {
	if err := cmp.Or(checkCompiles(w.Snapshot, w.node), w.checkTableIsOwn(w.node)); err != nil {
		return err
	}
	for _, test := range w.gates[w.node.ID] {
		w.keepGated(test, nil) // Forget an earlier try's.
	}
	switch w.node.Kind {
	case project.Test:
		return w.test(ctx, nil)
	case project.UnitTest:
		return w.unitTest(ctx)
	case project.Source:
		return w.source(ctx)
	}
	recipe, failure := readRecipe(w.Snapshot, w.node)
	if failure != nil {
		return failure
	}
	switch materialization(w.node) {
	case view:
		return w.view(ctx)
	case table:
		return w.table(ctx)
	case incremental:
		return w.incremental(ctx, recipe)
	case versioned:
		return w.snapshot(ctx, recipe.versions)
	case seeded:
		return w.seed(ctx)
	}
	return nil
}

// step is one change that readers get to see. A microbatch model takes several, and every other node one.
type step struct {
	// amends says that the change is to the rows of the table in place.
	amends bool
	// The pre-hooks run in the first step. The post-hooks run in the last, which records the build.
	notFirst, notLast bool
}

// commit makes a change, together with the node's hooks, its gating tests and its record.
// With transactions all of that commits or none. Without, the tests see a copy before one statement publishes.
func (w *work) commit(ctx context.Context, s step, change func(*write.Table) error) error {
	gates := w.gatesOfNode()
	// Stored failures must outlive the rollback that they cause, so their tests can't run in the transaction.
	atomic := w.DB.Transactions && !anyStoresFailures(gates)
	// In place, tests see just what readers will. But PostgreSQL's readers would wait all that time for a swapped table.
	testsInPlace := atomic && (s.amends || w.DB.Dialect != postgres.Dialect || len(render.Hooks(w.node.Config(), postHook)) > 0)

	whole, publishing := w.recorded(ctx, s), func(part func() error) error { return part() }
	if !atomic {
		whole, publishing = publishing, whole
	}
	destination := &write.Table{Session: w.session, Destination: w.node.Relation()}
	if len(gates) > 0 && !testsInPlace {
		destination.Check = func(standIn project.Relation) error { return w.gate(ctx, gates, &standIn) }
	}
	destination.Commit = func(publish func() error) error {
		return publishing(func() error {
			return firstError(
				publish,
				when(destination.Replaced || materialization(w.node) == view, func() error { return w.decorate(ctx) }),
				when(!s.notLast, w.hooks(ctx, postHook, true)),
				when(testsInPlace, func() error { return w.gate(ctx, gates, nil) }),
			)
		})
	}
	return firstError(
		when(!s.notFirst, w.hooks(ctx, preHook, false)),
		func() error {
			return whole(func() error {
				return firstError(when(!s.notFirst, w.hooks(ctx, preHook, true)), w.header(ctx), func() error { return change(destination) })
			})
		},
		func() error { return w.note(ctx, s, destination) },
		when(!s.notLast, w.hooks(ctx, postHook, false)),
	)
}

// recorded gives the transaction of a step.
func (w *work) recorded(ctx context.Context, s step) func(func() error) error {
	sum := w.sums.Of(ctx, w.Snapshot, w.node)
	return func(part func() error) error {
		// A transaction writes to one database, so the record of a table in another follows it.
		if s.notLast || w.DB.Stored(w.node.Relation()).Database != w.DB.Home.Database {
			if err := w.session.Transaction(ctx, part); err != nil || s.notLast {
				return err
			}
			part = func() error { return nil }
		}
		return w.State.Write(ctx, w.session, state.Key(w.DB, w.node.Relation()), state.Record{Fingerprint: sum.All, Query: sum.Query}, part)
	}
}

// note puts a step that has taken effect into the result.
func (w *work) note(ctx context.Context, s step, written *write.Table) error {
	w.result.Rows += written.Rows
	w.warn(written.Warnings...)
	if !s.notLast {
		w.result.Fingerprint = w.sums.Of(ctx, w.Snapshot, w.node).All
		w.stale.forget()
	}
	return nil
}

func (w *work) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(w.result.Warnings, warning) {
			w.result.Warnings = append(w.result.Warnings, warning)
		}
	}
}

// firstError runs steps in order, up to one that fails. A nil step is passed over.
func firstError(steps ...func() error) error {
	for _, step := range steps {
		if step != nil {
			if err := step(); err != nil {
				return err
			}
		}
	}
	return nil
}

func when(condition bool, step func() error) func() error {
	if !condition {
		return nil
	}
	return step
}
