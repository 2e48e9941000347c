package materialize

import (
	"context"

	"runnel/runner/attempt"
	"runnel/runner/write"
)

func (a *Asset) snapshot(ctx context.Context, versions write.Versions) error {
	exists, err := a.hasTable(ctx)
	if err != nil {
		return err
	}
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	versions.Now, a.Result.Message = a.Started, "snapshot"
	return a.commit(ctx, step{amends: exists}, func(destination *write.Table) error { return destination.Record(ctx, query, versions, exists) })
}
