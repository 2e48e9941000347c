package materialize

import (
	"context"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/state"
	"runnel/runner/verify"
	"runnel/runner/write"
)

// step is one change that readers get to see. A microbatch model takes several, and every other node one.
type step struct {
	// amends says that the change is to the rows of the table in place.
	amends bool
	// The pre-hooks run in the first step. The post-hooks run in the last, which records the build.
	notFirst, notLast bool
}

// change prepares a table's new contents, and publishes them through the table's Commit.
type change func(*write.Table) error

// commit makes a change, together with the node's hooks, its gating tests and its record.
func (a *Asset) commit(ctx context.Context, s step, apply change) error {
	if !s.notFirst {
		if err := a.RunHooks(ctx, attempt.PreHook, false); err != nil {
			return err
		}
	}
	strategy := a.commitInOneTransaction
	// Stored failures must outlive the rollback that they cause, so their tests can't run in the transaction.
	// Nor can an external model's, since no rollback would bring its old files back.
	if !a.DB.Transactions || slices.ContainsFunc(a.gates(), verify.StoresFailures) || a.Settings.External != nil {
		strategy = a.commitAfterStaging
	}
	destination := &write.Table{Session: a.Session, Destination: a.Node.Relation(), Layout: a.layout}
	if err := strategy(ctx, s, destination, apply); err != nil {
		return err
	}
	a.Result.Rows += destination.Rows
	a.Warn(destination.Warnings...)
	if s.notLast {
		return nil
	}
	a.Result.Fingerprint = a.fingerprint(ctx)
	a.OnBuilt()
	return a.RunHooks(ctx, attempt.PostHook, false)
}

// commitInOneTransaction commits the hooks, the change, the tests and the record, or none of them.
func (a *Asset) commitInOneTransaction(ctx context.Context, s step, destination *write.Table, apply change) error {
	// In place, tests see just what readers will. But where a swap locks readers out, they would wait all that time.
	hasPostHooks := len(a.Node.Config().Hooks(attempt.PostHook)) > 0
	testsInPlace := s.amends || !a.DB.SwapBlocksReaders || hasPostHooks
	if !testsInPlace {
		a.testBeforePublishing(ctx, destination)
	}
	destination.Commit = func(publish func() error) error {
		if err := a.publish(ctx, s, destination, publish); err != nil || !testsInPlace {
			return err
		}
		return a.Gates.Check(ctx, a.Attempt, a.gates(), nil)
	}
	return a.transact(ctx, s, func() error { return a.prepare(ctx, s, destination, apply) })
}

// commitAfterStaging lets the tests see a copy. Only publishing it, and what follows, is in a transaction.
func (a *Asset) commitAfterStaging(ctx context.Context, s step, destination *write.Table, apply change) error {
	a.testBeforePublishing(ctx, destination)
	destination.Commit = func(publish func() error) error {
		return a.transact(ctx, s, func() error { return a.publish(ctx, s, destination, publish) })
	}
	return a.prepare(ctx, s, destination, apply)
}

// gates are the tests that must pass before the node's table is published. A view is tested afterwards.
func (a *Asset) gates() []*snapshot.Node {
	if how := a.Node.Materialization(); how == project.AsView || how == project.AsMaterializedView {
		return nil
	}
	gates := a.Gates.Of(a.Node)
	// A project's own strategy can't be tried on a copy, so its tests must be able to roll it back.
	if a.IsIncremental && a.Recipe.Macro != "" && (!a.DB.Transactions || slices.ContainsFunc(gates, verify.StoresFailures)) {
		return nil
	}
	return gates
}

func (a *Asset) testBeforePublishing(ctx context.Context, destination *write.Table) {
	if gates := a.gates(); len(gates) > 0 {
		destination.Check = func(staged project.Relation) error { return a.Gates.Check(ctx, a.Attempt, gates, &staged) }
	}
}

// prepare runs what comes before a change, and then the change.
func (a *Asset) prepare(ctx context.Context, s step, destination *write.Table, apply change) error {
	if !s.notFirst {
		if err := a.RunHooks(ctx, attempt.PreHook, true); err != nil {
			return err
		}
	}
	if err := a.RunHeader(ctx); err != nil {
		return err
	}
	return apply(destination)
}

// publish runs the statements that readers will see, and what comes after them.
func (a *Asset) publish(ctx context.Context, s step, destination *write.Table, statements func() error) error {
	if err := statements(); err != nil {
		return err
	}
	isNew := destination.Replaced || a.Node.Materialization() == project.AsView
	if isNew || !a.decorated {
		if err := a.decorate(ctx, isNew); err != nil {
			return err
		}
	}
	if s.notLast {
		return nil
	}
	return a.RunHooks(ctx, attempt.PostHook, true)
}

// transact runs part of a step in a transaction, which in the last step also records the build.
func (a *Asset) transact(ctx context.Context, s step, part func() error) error {
	if s.notLast {
		return a.Session.Transaction(ctx, part)
	}
	return a.recordAfter(ctx, part, func() (state.Record, error) { return a.newRecord(ctx) })
}

// recordAfter does some work and saves the node's record, in one transaction where it can.
func (a *Asset) recordAfter(ctx context.Context, work func() error, record func() (state.Record, error)) error {
	// A transaction writes to one database, so the record of a table in another follows it.
	if a.DB.Stored(a.Node.Relation()).Database != a.DB.Home.Database {
		if err := a.Session.Transaction(ctx, work); err != nil {
			return err
		}
		work = func() error { return nil }
	}
	return a.State.WriteResult(ctx, a.Session, a.stateKey(), func() (state.Record, error) {
		if err := work(); err != nil {
			return state.Record{}, err
		}
		return record()
	})
}
