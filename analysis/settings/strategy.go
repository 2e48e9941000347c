package settings

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/data"
)

// Strategy is a way to add rows to a table.
type Strategy string

// The strategies. Any other is the name of one that the project defines.
const (
	// Append only adds rows.
	Append Strategy = "append"
	// DeleteInsert removes the rows of the window, and those with a key among the new rows, and then adds these.
	DeleteInsert Strategy = "delete+insert"
	// Merge updates the rows with a key among the new rows, and adds the rest.
	Merge Strategy = "merge"
	// Overwrite removes the partitions that have new rows, and then adds these.
	Overwrite Strategy = "insert_overwrite"
)

var strategyNames = []string{"append", "merge", "delete+insert", "microbatch", "insert_overwrite"}

// strategyHelpers are the macros that dbt's macro for a strategy calls, and that a project may override in its place.
var strategyHelpers = map[Strategy][]string{
	Append:       {"get_insert_into_sql"},
	DeleteInsert: {"get_delete_insert_merge_sql"},
	Merge:        {"get_merge_sql", "get_merge_update_columns", "get_merge_unique_key_match"},
}

func macroOf(strategy Strategy) string {
	return "get_incremental_" + strings.ReplaceAll(string(strategy), "+", "_") + "_sql"
}

func (r *reader) readStrategy() {
	in := r.Incremental
	written := cmp.Or(data.String(r.config.Own("incremental_strategy")), "default")
	switch {
	case r.hasOwn(macroOf(Strategy(written))):
		in.Strategy, in.Macro = Strategy(written), macroOf(Strategy(written))
	case written == "default" && in.Cursor == nil && r.snapshot.Project.Target.Facts().AppendsByDefault:
		in.Strategy = Append
	case slices.Contains([]string{"default", "delete_insert", "microbatch"}, written):
		in.Strategy = DeleteInsert
	case slices.Contains(strategyNames, written):
		in.Strategy = Strategy(written)
	case r.mayBeSlip(written, strategyNames):
		r.wrongWord(Doubtful, "incremental_strategy", written, strategyNames)
	default:
		r.needsDbt("incremental_strategy", "the incremental strategy '"+written+"'")
	}
	if helpers := strategyHelpers[in.Strategy]; in.Macro == "" && in.Cursor == nil && helpers != nil {
		if r.hasOwn(macroOf(in.Strategy)) || slices.ContainsFunc(helpers, r.snapshot.Macros.Overrides) {
			in.Macro = macroOf(in.Strategy)
		}
	}
	r.readStrategyOptions(written)
}

// hasOwn reports whether the node's template would find a macro of the project's under one of dbt's names.
func (r *reader) hasOwn(macro string) bool {
	return r.definesMacro(macro, r.ownPackages()) || r.snapshot.Macros.Overrides(macro)
}

func (r *reader) readStrategyOptions(written string) {
	in := r.Incremental
	switch {
	case in.Macro != "" && in.Cursor != nil:
		r.needsDbt("incremental_strategy", "the project's own incremental strategy '"+written+"' in batches")
	case in.Macro != "":
	case in.Strategy == Overwrite && in.Cursor != nil:
		r.unsupported("incremental_strategy", "insert_overwrite with a cursor, whose delete+insert replaces each window")
	case in.Strategy == Overwrite:
		r.readPartitions()
	case in.Strategy == Append && in.Cursor == nil:
		in.Keys = nil
	case in.Strategy == Merge:
		r.readMergeClauses()
		if in.Cursor != nil && len(in.Keys) == 0 {
			r.wrong(Doubtful, "incremental_strategy", "merge needs a unique_key")
		}
	}
}
