package materialize

import (
	"cmp"
	"context"
	"slices"

	"runnel/analysis/cursor"
	"runnel/analysis/snapshot"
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

func readVersions(node *snapshot.Node) (write.Versions, error) {
	config := node.Config()
	column := func(usual string) string {
		return cmp.Or(config.Map.Map("snapshot_meta_column_names").String(usual), usual)
	}
	v := write.Versions{
		Keys: config.Strings("unique_key"), UpdatedAt: config.String("updated_at"), ValidToCurrent: config.String("dbt_valid_to_current"),
		HardDeletes: cmp.Or(config.String("hard_deletes"), write.Ignore),
		ID:          column("dbt_scd_id"), Updated: column("dbt_updated_at"), Deleted: column("dbt_is_deleted"),
		ValidFrom: column("dbt_valid_from"), ValidTo: column("dbt_valid_to"),
	}
	if config.Bool("invalidate_hard_deletes", false) {
		v.HardDeletes = write.Invalidate
	}
	strategy := config.String("strategy")
	if strategy == "check" {
		v.Compare = config.Strings("check_cols")
	}
	switch {
	case strategy != "" && strategy != "check" && strategy != "timestamp":
		return v, unsupported(node, "strategy", "the snapshot strategy '"+strategy+"'")
	case len(v.Keys) == 0:
		return v, &cursor.SettingError{Key: "unique_key", Problem: "a snapshot needs the key of its rows"}
	case len(v.Compare) == 0 && (strategy != "timestamp" || v.UpdatedAt == ""):
		return v, &cursor.SettingError{Key: "strategy", Problem: "use timestamp with updated_at, or check with check_cols"}
	case !slices.Contains([]string{write.Ignore, write.Invalidate, write.NewRecord}, v.HardDeletes):
		return v, &cursor.SettingError{Key: "hard_deletes", Problem: "use one of ignore, invalidate, new_record"}
	}
	return v, nil
}
