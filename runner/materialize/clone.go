package materialize

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/engine"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
)

// Clone gives the node a view of its relation in the target that the run defers to, as dbt does on an engine that
// can't clone tables. What the node has already is replaced only in a full refresh.
func (a *Asset) Clone(ctx context.Context) error {
	own := a.Node.Relation()
	theirs, found := a.Baseline.Of(a.Node)
	kind, _ := a.KindAtStart(a.Node)
	switch {
	case !found:
		a.Result.Message = a.Baseline.Name() + " does not have it"
		return nil
	case a.DB.Stored(theirs) == a.DB.Stored(own):
		a.Result.Message = "both targets have the one relation"
		return nil
	case kind != engine.Missing && !settings.FullRefresh(a.Node, a.FullRefresh):
		a.Result.Message = "it exists already"
		return nil
	}
	if err := a.DB.CheckName(own); err != nil {
		return err
	}
	record := state.Record{Fingerprint: fingerprint.Cloned.Mark(a.Sums.Of(ctx, a.Snapshot, a.Node).All), As: project.AsView}
	err := a.recordAfter(ctx, func() error {
		if err := a.Session.ReplaceView(ctx, own, "select * from "+a.DB.Name(theirs), engine.Layout{}); err != nil {
			return err
		}
		if err := a.setGrants(ctx, a.Node.Relation(), true); err != nil {
			return err
		}
		return a.setComments(ctx, engine.View, true)
	}, func() (state.Record, error) { return record, nil })
	if err == nil {
		a.Result.Message, a.Result.Fingerprint = "view of "+a.DB.Name(theirs), record.Fingerprint
	}
	return err
}
