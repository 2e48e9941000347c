package settings

import (
	"errors"
	"slices"
	"strings"

	"runnel/analysis/cursor"
	"runnel/analysis/data"
	"runnel/analysis/duration"
	"runnel/analysis/snapshot"
)

// Incremental is how an incremental model takes in new rows.
type Incremental struct {
	Strategy Strategy
	// Macro, if set, writes the strategy's statements, since the project has its own version of it.
	Macro string
	Keys  []string
	// Update are the only columns that a merge sets, and Keep those that it leaves.
	Update, Keep []string
	// Clauses, if there are any, say all that a merge does.
	Clauses []MergeClause
	// Partitions are what insert_overwrite replaces: those of the new rows, or else those whose SQL is in Replaced.
	// With none, it replaces every row.
	Partitions []Partition
	Replaced   []string
	// Predicates limit the old rows that new ones may replace.
	Predicates     []string
	OnSchemaChange OnSchemaChange
	// NullKeysMatch lets a null key match a null key in a merge.
	NullKeysMatch bool

	// Cursor is nil without one. Inputs are the nodes of its inputs, by name.
	Cursor *cursor.Spec
	Inputs map[string]*snapshot.Node
	// After a change to the query, ReplayAll rebuilds the table, and Replay runs that much of it again.
	ReplayAll bool
	Replay    duration.Period
}

// OnSchemaChange is what to do when new rows have other columns than their table.
type OnSchemaChange string

// The values of on_schema_change.
const (
	IgnoreColumns    OnSchemaChange = "ignore"
	FailOnColumns    OnSchemaChange = "fail"
	AppendNewColumns OnSchemaChange = "append_new_columns"
	SyncAllColumns   OnSchemaChange = "sync_all_columns"
)

func (r *reader) readIncremental() {
	config := r.config
	r.Incremental = &Incremental{
		Keys: config.Strings("unique_key"), Update: config.Strings("merge_update_columns"), Keep: config.Strings("merge_exclude_columns"),
		Predicates: config.Strings("incremental_predicates"), NullKeysMatch: nullKeysMatch(r.snapshot),
		// dbt takes a wrong word for "ignore".
		OnSchemaChange: oneOf(r, Doubtful, "on_schema_change", IgnoreColumns, FailOnColumns, AppendNewColumns, SyncAllColumns),
	}
	in := r.Incremental
	in.Predicates = append(in.Predicates, config.Strings("predicates")...)
	if groups := data.Strings(config.Own("replace_key")); len(groups) > 0 {
		in.Keys = groups
	}
	if config.Own("cursor") != nil && config.Get("on_schema_change") == nil {
		in.OnSchemaChange = AppendNewColumns
	}
	if len(in.Update) > 0 && len(in.Keep) > 0 {
		r.wrong(Doubtful, "merge_exclude_columns", "it can't stand beside merge_update_columns")
	}
	if !r.readCursor() {
		return
	}
	r.readStrategy()
	r.readReplay()
	if in.Cursor != nil {
		r.readInputs()
	}
}

func nullKeysMatch(s *snapshot.Snapshot) bool {
	return s.Project.Flags.Bool("enable_truthy_nulls_equals_macro", false)
}

func (r *reader) readCursor() (valid bool) {
	spec, err := cursor.Read(r.config)
	if bad, isBad := errors.AsType[*cursor.SettingError](err); isBad {
		cause := Invalid
		if r.config.String("incremental_strategy") == "microbatch" && r.hasOwn(macroOf("microbatch")) {
			cause = Doubtful // dbt may leave such a model's settings to the macro.
			r.needsDbt("incremental_strategy", "the project's own incremental strategy 'microbatch'")
		}
		r.add(Problem{Key: bad.Key, Cause: cause, Message: bad.Error()})
	}
	r.Incremental.Cursor = spec
	return err == nil
}

func (r *reader) readReplay() {
	in, written := r.Incremental, data.String(r.config.Own("replay_on_change"))
	length, bounded := strings.CutPrefix(written, "bounded-")
	var err error
	switch {
	case written == "" || written == "forward" || written == "full":
		in.ReplayAll = written == "full"
	case !bounded:
		err = errors.New("use forward, full, or a length like bounded-14d")
	case in.Cursor == nil:
		err = errors.New("a bounded replay needs a cursor")
	default:
		in.Replay, err = in.Cursor.Scale.ParsePeriod(length)
	}
	if err != nil {
		r.wrong(Invalid, "replay_on_change", err.Error())
	}
}

// readInputs finds the nodes of the cursor's inputs, and the inputs themselves where they go without saying.
func (r *reader) readInputs() {
	parents, spec := r.snapshot.Lookup(r.node.Parents), r.Incremental.Cursor
	switch {
	case r.config.Own("cursor") == nil:
		for _, parent := range parents {
			if unknown, found := data.UnknownIn(parent.Config().Get("event_time")); found {
				r.needKnown("event_time", unknown)
			}
			if column := parent.Config().String("event_time"); column != "" {
				spec.Inputs = append(spec.Inputs, cursor.Input{Name: parent.DisplayName(), Column: column, Filter: true})
			}
		}
	case len(spec.Inputs) == 0 && len(parents) == 1:
		spec.Inputs = []cursor.Input{{Name: parents[0].DisplayName(), Column: spec.Column, Filter: true, Watermark: true}}
	case len(spec.Inputs) == 0 && !spec.Clock && len(parents) > 0: // P011 is about one that reads nothing.
		r.wrong(Doubtful, "cursor", "unless the model reads exactly one input, cursor_inputs must name the inputs and their columns")
	}
	r.Incremental.Inputs = map[string]*snapshot.Node{}
	for _, input := range spec.Inputs {
		switch found := named(parents, input.Name); len(found) {
		case 0:
			r.wrong(Doubtful, "cursor_inputs", "the model reads no ref, source or seed called '"+input.Name+"'")
		case 1:
			r.Incremental.Inputs[input.Name] = found[0]
		default:
			r.wrong(Doubtful, "cursor_inputs", "'"+input.Name+"' names several inputs; write it like '"+found[0].DisplayName()+"'")
		}
	}
}

// named finds nodes by their whole name or, failing that, by its last part.
func named(nodes []*snapshot.Node, name string) []*snapshot.Node {
	found := slices.DeleteFunc(slices.Clone(nodes), func(node *snapshot.Node) bool { return node.DisplayName() != name })
	if len(found) > 0 {
		return found
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(node *snapshot.Node) bool { return node.Name != name })
}
