package materialize

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"runnel/analysis/cursor"
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/duration"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect/trino"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

// recipe is the settings of an incremental model or a snapshot, checked.
type Recipe struct {
	change write.Change
	// Cursor is nil without one. Inputs are the nodes of its inputs, by name.
	Cursor *cursor.Spec
	Inputs map[string]*snapshot.Node
	// After a change to the query, replayAll rebuilds the table, and replay runs that much of it again.
	replayAll bool
	replay    duration.Period

	versions write.Versions
}

// unsupportedKeys change what is built, in ways that we have not got.
var unsupportedKeys = []string{"historical_input", "observed_at", "migrate_from", "dynamic_columns"}

// ReadRecipe checks the settings of a node. It gives nothing for one that is not written.
func ReadRecipe(s *snapshot.Snapshot, node *snapshot.Node) (*Recipe, *outcome.Failure) {
	if !node.IsWritten() {
		return nil, nil
	}
	if failure := checkSupport(s, node); failure != nil {
		return nil, failure
	}
	r := &Recipe{}
	var err error
	switch node.Materialization() {
	case project.AsIncremental:
		err = r.readIncremental(s, node)
	case project.AsSnapshot:
		r.versions, err = readVersions(node)
	}
	var failure *outcome.Failure
	if bad := (*cursor.SettingError)(nil); errors.As(err, &bad) {
		return nil, outcome.FailAtKey(node, bad.Key, diag.BadValue, "%v", bad)
	} else if errors.As(err, &failure) {
		return nil, failure
	}
	return r, nil
}

func unsupported(node *snapshot.Node, key, what string) *outcome.Failure {
	return outcome.FailAtKey(node, key, diag.Unsupported, "Runnel can't build '%s': it does not support %s", node.DisplayName(), what)
}

func checkSupport(s *snapshot.Snapshot, node *snapshot.Node) *outcome.Failure {
	how, config := node.Materialization(), node.Config()
	switch {
	case node.Python:
		return unsupported(node, "", "Python models")
	case len(config.Unsupported()) > 0:
		return unsupported(node, "", strings.Join(config.Unsupported(), ", "))
	case node.Kind == project.Model && !slices.Contains([]project.Materialization{project.AsView, project.AsTable, project.AsIncremental, project.AsSnapshot}, how):
		return unsupported(node, "materialized", "the materialization '"+string(how)+"'")
	case overridesMaterialization(s, how):
		return unsupported(node, "materialized", "the project's own version of the materialization '"+string(how)+"'")
	case s.Project.Dialect == trino.Dialect && len(config.Map.Map("properties")) > 0:
		return unsupported(node, "properties", "table properties")
	}
	for _, key := range unsupportedKeys {
		if config.Get(key) != nil {
			return unsupported(node, key, "the setting '"+key+"'")
		}
	}
	return nil
}

func overridesMaterialization(s *snapshot.Snapshot, how project.Materialization) bool {
	root := s.Project.Root()
	return slices.ContainsFunc([]string{"default", s.Project.Target.Adapter}, func(adapter string) bool {
		return s.Macros.Find(root, root.Name, "materialization_"+string(how)+"_"+adapter) != nil
	})
}

func (r *Recipe) readIncremental(s *snapshot.Snapshot, node *snapshot.Node) (err error) {
	config := node.Config()
	if r.Cursor, err = cursor.Read(config); err != nil {
		return err
	}
	r.change = write.Change{
		Keys: config.Strings("unique_key"), Update: config.Strings("merge_update_columns"), Keep: config.Strings("merge_exclude_columns"),
		OnSchemaChange: cmp.Or(config.String("on_schema_change"), write.Ignore),
	}
	if groups := data.Strings(config.Own("replace_key")); len(groups) > 0 {
		r.change.Keys = groups
	}
	if config.Own("cursor") != nil && config.Get("on_schema_change") == nil {
		r.change.OnSchemaChange = write.AppendNewColumns
	}
	for _, predicate := range append(config.Strings("incremental_predicates"), config.Strings("predicates")...) {
		r.change.Predicates = append(r.change.Predicates, strings.ReplaceAll(predicate, "DBT_INCREMENTAL_TARGET", write.Old))
	}
	modes := []string{write.Ignore, write.Fail, write.AppendNewColumns, write.SyncAllColumns}
	if !slices.Contains(modes, r.change.OnSchemaChange) {
		return &cursor.SettingError{Key: "on_schema_change", Problem: "use one of " + strings.Join(modes, ", ")}
	}
	if err := cmp.Or(r.readStrategy(s, node), r.readReplay(config)); err != nil || r.Cursor == nil {
		return err
	}
	return r.readInputs(s, node)
}

func (r *Recipe) readStrategy(s *snapshot.Snapshot, node *snapshot.Node) error {
	config := node.Config()
	switch strategy := cmp.Or(data.String(config.Own("incremental_strategy")), "default"); strategy {
	case "default":
		if r.change.Strategy = write.DeleteInsert; s.Project.Dialect == trino.Dialect && r.Cursor == nil {
			r.change.Strategy = write.Append // As dbt-trino does.
		}
	case "append":
		r.change.Strategy = write.Append
	case "delete_insert", "delete+insert", "microbatch":
		r.change.Strategy = write.DeleteInsert
	case "merge":
		if r.change.Strategy = write.Merge; r.Cursor != nil && len(r.change.Keys) == 0 {
			return &cursor.SettingError{Key: "incremental_strategy", Problem: "merge needs a unique_key"}
		}
		for _, key := range []string{"merge_clauses", "merge_update_condition", "merge_insert_condition", "merge_update_set_expressions"} {
			if config.Get(key) != nil {
				return unsupported(node, key, "the setting '"+key+"'")
			}
		}
	default:
		return unsupported(node, "incremental_strategy", "the incremental strategy '"+strategy+"'")
	}
	if r.change.Strategy == write.Append && r.Cursor == nil {
		r.change.Keys = nil
	}
	return nil
}

func (r *Recipe) readReplay(config project.Config) (err error) {
	written := data.String(config.Own("replay_on_change"))
	length, bounded := strings.CutPrefix(written, "bounded-")
	switch {
	case written == "" || written == "forward" || written == "full":
		r.replayAll = written == "full"
	case !bounded:
		err = errors.New("use forward, full, or a length like bounded-14d")
	case r.Cursor == nil:
		err = errors.New("a bounded replay needs a cursor")
	default:
		r.replay, err = r.Cursor.Scale.ParsePeriod(length)
	}
	if err != nil {
		return &cursor.SettingError{Key: "replay_on_change", Problem: err.Error()}
	}
	return nil
}

// readInputs finds the nodes of the cursor's inputs, and the inputs themselves where they go without saying.
func (r *Recipe) readInputs(s *snapshot.Snapshot, node *snapshot.Node) error {
	parents, spec := s.Lookup(node.Parents), r.Cursor
	switch {
	case node.Config().Own("cursor") == nil:
		for _, parent := range parents {
			if column := parent.Config().String("event_time"); column != "" {
				spec.Inputs = append(spec.Inputs, cursor.Input{Name: parent.DisplayName(), Column: column, Filter: true})
			}
		}
	case len(spec.Inputs) == 0 && len(parents) == 1:
		spec.Inputs = []cursor.Input{{Name: parents[0].DisplayName(), Column: spec.Column, Filter: true, Watermark: true}}
	case len(spec.Inputs) == 0 && !spec.Clock:
		return &cursor.SettingError{Key: "cursor", Problem: "unless the model reads exactly one input, cursor_inputs must name the inputs and their columns"}
	}
	r.Inputs = map[string]*snapshot.Node{}
	for _, input := range spec.Inputs {
		named := func(name func(*snapshot.Node) string) []*snapshot.Node {
			return slices.DeleteFunc(slices.Clone(parents), func(parent *snapshot.Node) bool { return name(parent) != input.Name })
		}
		found := named((*snapshot.Node).DisplayName)
		if len(found) == 0 {
			found = named(func(parent *snapshot.Node) string { return parent.Name })
		}
		if len(found) == 0 {
			return &cursor.SettingError{Key: "cursor_inputs", Problem: "the model reads no ref, source or seed called '" + input.Name + "'"}
		} else if len(found) > 1 {
			return &cursor.SettingError{Key: "cursor_inputs", Problem: "'" + input.Name + "' names several inputs; write it like '" + found[0].DisplayName() + "'"}
		}
		r.Inputs[input.Name] = found[0]
	}
	return nil
}
