package materialize

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/fingerprint"
	"runnel/runner/write"
)

// fingerprint is what the build is recorded with. That of a table which lacks this target's real rows never matches.
func (a *Asset) fingerprint(ctx context.Context) string {
	sum := a.Sums.Of(ctx, a.Snapshot, a.Node).All
	switch {
	case a.isEmptied():
		return fingerprint.Emptied.Mark(sum)
	case len(a.DeferredInputs(a.Node)) > 0:
		return fingerprint.Deferred.Mark(sum)
	}
	return sum
}

// isEmptied reports whether the node's query reads its inputs with no rows.
func (a *Asset) isEmptied() bool {
	return a.Empty && (a.Node.Kind == project.Model || a.Node.Kind == project.Snapshot)
}

// forgetEmptyTable starts an incremental model anew when all that it has is the table that --empty made.
// A filter such as `> (select max(id) from this)` would never let a row into it.
func (a *Asset) forgetEmptyTable(ctx context.Context) error {
	record, _ := a.State.Get(a.stateKey())
	if a.Empty || fingerprint.FlawOf(record.Fingerprint) != fingerprint.Emptied || a.Node.Materialization() != project.AsIncremental {
		return nil
	}
	exists, err := a.hasTable(ctx)
	if !exists {
		return err
	}
	rows, err := a.Session.Count(ctx, a.DB.Name(a.Node.Relation()))
	a.FromNothing = err == nil && rows == 0
	return err
}

// readsAbsence reports whether the node takes a row that its inputs lack for one to remove or to close.
func (a *Asset) readsAbsence() bool {
	if a.Node.Materialization() == project.AsIncremental {
		return a.Recipe.Cursor != nil || a.Recipe.ReplayAll
	}
	return a.Node.Materialization() == project.AsSnapshot
}

// buildEmptied is --empty for a node that readsAbsence. A table that holds history is left as it is, once the query
// is known to run.
func (a *Asset) buildEmptied(ctx context.Context) error {
	exists, err := a.hasTable(ctx)
	if err != nil {
		return err
	}
	isSnapshot := a.Node.Materialization() == project.AsSnapshot
	if isSnapshot && !exists {
		return a.snapshot(ctx)
	}
	a.IsIncremental = exists && !isSnapshot && !settings.FullRefresh(a.Node, a.FullRefresh)
	query, err := a.Query(ctx, attempt.Rendering{Variables: cursorsql.Unbounded(a.DB, a.Node.Config())})
	if err != nil {
		return err
	}
	if isSnapshot || a.IsIncremental {
		a.Result.Message = "its query runs, and its rows are kept"
		_, err := a.Session.Describe(ctx, query)
		return err
	}
	a.Result.Message = "created empty"
	return a.commit(ctx, step{}, func(destination *write.Table) error {
		return destination.Replace(ctx, a.fillWithNoRows(ctx, query))
	})
}
