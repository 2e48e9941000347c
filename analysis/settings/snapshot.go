package settings

import "cmp"

// Snapshot is how a snapshot keeps the versions of its rows.
type Snapshot struct {
	Keys []string
	// Compare are the columns whose change makes a version, or "all". With none, a later UpdatedAt does.
	Compare   []string
	UpdatedAt string
	// ValidToCurrent is the SQL for the end of a current version, which is otherwise null.
	ValidToCurrent string
	HardDeletes    HardDeletes
	// These name the columns that the snapshot adds.
	ID, Updated, ValidFrom, ValidTo, Deleted string
}

// HardDeletes is what a snapshot does about a row that is gone from its query.
type HardDeletes string

// The values of hard_deletes.
const (
	IgnoreDeletes HardDeletes = "ignore"
	Invalidate    HardDeletes = "invalidate"
	NewRecord     HardDeletes = "new_record"
)

func (r *reader) readSnapshot() {
	config := r.config
	column := func(usual string) string {
		return cmp.Or(config.Map.Map("snapshot_meta_column_names").String(usual), usual)
	}
	s := &Snapshot{
		Keys: config.Strings("unique_key"), UpdatedAt: config.String("updated_at"), ValidToCurrent: config.String("dbt_valid_to_current"),
		HardDeletes: oneOf(r, Doubtful, "hard_deletes", IgnoreDeletes, Invalidate, NewRecord),
		ID:          column("dbt_scd_id"), Updated: column("dbt_updated_at"), Deleted: column("dbt_is_deleted"),
		ValidFrom: column("dbt_valid_from"), ValidTo: column("dbt_valid_to"),
	}
	r.Snapshot = s
	if config.Bool("invalidate_hard_deletes", false) {
		s.HardDeletes = Invalidate
	}
	if r.has(Unsupported) {
		return // Another tool's snapshot has other settings.
	}
	if len(s.Keys) == 0 {
		r.wrong(Invalid, "unique_key", "a snapshot needs the key of its rows")
	}
	r.readSnapshotStrategy()
}

var snapshotStrategies = []string{"timestamp", "check"}

func (r *reader) readSnapshotStrategy() {
	const incomplete = "use timestamp with updated_at, or check with check_cols"
	strategy := r.config.String("strategy")
	isDefined := r.definesMacro("snapshot_"+strategy+"_strategy", r.ownPackages())
	switch {
	case isDefined:
		r.needsDbt("strategy", "the project's own snapshot strategy '"+strategy+"'")
	case strategy == "check":
		r.Snapshot.Compare = r.config.Strings("check_cols")
		if len(r.Snapshot.Compare) == 0 {
			r.wrong(Invalid, "strategy", incomplete)
		}
	case strategy == "timestamp" && r.Snapshot.UpdatedAt != "":
	case strategy == "timestamp", strategy == "":
		r.wrong(Invalid, "strategy", incomplete)
	case r.mayBeSlip(strategy, snapshotStrategies):
		r.wrongWord(Invalid, "strategy", strategy, snapshotStrategies)
	default:
		r.needsDbt("strategy", "the snapshot strategy '"+strategy+"'")
	}
}
