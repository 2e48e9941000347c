package materialize

import (
	"context"

	"runnel/analysis/diag"
	"runnel/analysis/settings"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/verify"
	"runnel/runner/write"
)

func (a *Asset) materializedView(ctx context.Context) error {
	relation := a.Node.Relation()
	kind, err := a.Session.Kind(ctx, relation)
	if err != nil {
		return err
	}
	stays := kind == engine.MaterializedView && !a.FromNothing && !settings.FullRefresh(a.Node, a.FullRefresh)
	if stays {
		if goesOn, err := a.allowsIndexChange(ctx); !goesOn {
			return err
		}
	}
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	a.Result.Message = "materialized view"
	return a.commit(ctx, step{}, func(destination *write.Table) error {
		if err := verify.Contract(ctx, a.Attempt, query); err != nil {
			return err
		}
		destination.Replaced = !stays
		return destination.Commit(func() error {
			if err := a.Session.ReplaceMaterializedView(ctx, relation, query, a.layout, stays); err != nil {
				return err
			}
			change, err := a.Session.CompareIndexes(ctx, relation, a.indexes())
			if err != nil {
				return err
			}
			return a.Session.ChangeIndexes(ctx, relation, change)
		})
	})
}

// allowsIndexChange follows on_configuration_change.
func (a *Asset) allowsIndexChange(ctx context.Context) (bool, error) {
	if a.Settings.OnIndexChange == settings.ApplyChange {
		return true, nil
	}
	change, err := a.Session.CompareIndexes(ctx, a.Node.Relation(), a.indexes())
	switch {
	case err != nil || change.IsEmpty():
		return err == nil, err
	case a.Settings.OnIndexChange == settings.FailOnChange:
		return false, outcome.FailAtKey(a.Node, "on_configuration_change", diag.BuildError,
			"The indexes of '%s' are not those of its config, and on_configuration_change is fail", a.Node.DisplayName())
	}
	a.decorated, a.Result.Message = true, "left as it was"
	a.Warn("its indexes are not those of its config, and on_configuration_change is continue, so it keeps its old rows")
	return false, nil
}
