package materialize

import (
	"context"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/attempt"
	"runnel/runner/fingerprint"
	"runnel/runner/outcome"
	"runnel/runner/state"
	"runnel/runner/write"
)

func (a *Asset) stateKey() string { return state.Key(a.DB, a.Node.Relation()) }

// newRecord is the record of a build whose work is done.
func (a *Asset) newRecord(ctx context.Context) (record state.Record, err error) {
	sum := a.Sums.Of(ctx, a.Snapshot, a.Node)
	record.Fingerprint, record.As = a.fingerprint(ctx), a.Node.Materialization()
	record.Reached, record.LateColumns = a.reached, a.late.Names
	record.Query, record.Source, record.Renderer = sum.Query, sum.Source, fingerprint.Renderer()
	record.Stamp, err = state.Stamp(ctx, a.Session, a.Node.Relation())
	return record, err
}

// RecordOthersBuild records that dbt has just built an attempt's node, so that it goes stale like any other.
func (b *Builder) RecordOthersBuild(ctx context.Context, try *attempt.Attempt) error {
	a := &Asset{Builder: b, Attempt: try}
	defer b.OnBuilt()
	a.Result.Fingerprint = a.fingerprint(ctx)
	return b.State.WriteResult(ctx, a.Session, a.stateKey(), func() (state.Record, error) { return a.newRecord(ctx) })
}

// recallLateColumns is for a build that adds to the table that is there.
func (a *Asset) recallLateColumns() {
	record, _ := a.State.Get(a.stateKey())
	a.late = write.LateColumns{Names: record.LateColumns, Unknown: record.As == ""}
}

// queryChanged reports whether the model's own query is another than at its last build, and whether that can be told.
// A new release that renders or sums up the same template in another way is no change.
func (a *Asset) queryChanged(ctx context.Context) (changed, known bool) {
	record, recorded := a.State.Get(a.stateKey())
	sum := a.Sums.Of(ctx, a.Snapshot, a.Node)
	switch {
	case !recorded || record.Query == sum.Query:
		return false, true
	case record.As == "":
		return false, sum.HasQuery(record.Query)
	case record.Renderer == fingerprint.Renderer():
		return true, true
	}
	return sum.SourceDiffers(record.Source)
}

// CheckKeepsHistory refuses to turn a table that holds history into something else, unless in a full refresh.
func (a *Asset) CheckKeepsHistory(ctx context.Context) error {
	record, recorded := a.State.Get(a.stateKey())
	now := a.Node.Materialization()
	if !recorded || a.FromNothing || record.As == now {
		return nil
	}
	was := string(record.As)
	holdsHistory := record.As == project.AsIncremental || record.As == project.AsSnapshot
	if record.As == "" {
		was, holdsHistory = a.guessHistory(ctx, record)
	}
	if !holdsHistory {
		return nil
	}
	exists, err := a.hasTable(ctx)
	if !exists {
		return err
	}
	if a.mayDropHistory() {
		a.FromNothing = true
		return nil
	}
	return outcome.FailAtKey(a.Node, "materialized", diag.BuildError, "The table of '%s' was built as %s, and may hold rows that its query "+
		"no longer gives. To replace it as %s, build it with --full-refresh", a.Node.DisplayName(), was, now)
}

// mayDropHistory needs the --full-refresh flag itself. The node's full_refresh setting can only forbid it.
func (a *Asset) mayDropHistory() bool { return a.FullRefresh && settings.FullRefresh(a.Node, true) }

// guessHistory stands in for what a record in the first format does not say.
func (a *Asset) guessHistory(ctx context.Context, record state.Record) (was string, holdsHistory bool) {
	wasBuiltAs := func(how project.Materialization) bool {
		return a.Sums.As(ctx, a.Snapshot, a.Node, how).Matches(record.Fingerprint)
	}
	switch now := a.Node.Materialization(); {
	case now != project.AsView && now != project.AsTable:
		return "", false
	case a.Sums.Of(ctx, a.Snapshot, a.Node).Matches(record.Fingerprint):
		return "", false
	case wasBuiltAs(project.AsIncremental):
		return string(project.AsIncremental), true
	default:
		// A table under a view's name was one or the other. A table whose query was edited is far more likely just that.
		return "table or incremental", now == project.AsView && !wasBuiltAs(project.AsTable)
	}
}
