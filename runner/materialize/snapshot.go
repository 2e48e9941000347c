package materialize

import (
	"context"

	"runnel/analysis/sql/types"
	"runnel/runner/attempt"
	"runnel/runner/write"
)

func (a *Asset) snapshot(ctx context.Context) error {
	exists, err := a.hasTable(ctx)
	if err != nil {
		return err
	}
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	versions := write.Versions{Snapshot: *a.Settings.Snapshot}
	versions.Now, err = a.snapshotClock(ctx)
	if err != nil {
		return err
	}
	a.Result.Message = "snapshot"
	return a.commit(ctx, step{amends: exists}, func(destination *write.Table) error { return destination.Record(ctx, query, versions, exists) })
}

// snapshotClock is the SQL of the time by which versions are dated. As in dbt, it is the time on the connection's clock,
// unless the project has its own macro for it.
func (a *Asset) snapshotClock(ctx context.Context) (string, error) {
	render := func(macro string) (string, error) {
		return a.Render(ctx, attempt.Rendering{Template: attempt.Setting(a.Node, "strategy", "{{ "+macro+"() }}")})
	}
	now, err := "current_timestamp", error(nil)
	switch {
	case a.Snapshot.Macros.Overrides("snapshot_get_time"):
		return render("snapshot_get_time")
	case a.Snapshot.Macros.Overrides("current_timestamp"):
		now, err = render("current_timestamp")
	case a.DB.Untyped:
		now = a.DB.Literal(a.Started) // SQLite's own clock has only seconds.
	}
	return a.DB.Cast(now, a.DB.TypeName(types.Timestamp)), err
}
