package runner

import (
	"path"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner/outcome"
	"runnel/runner/state"
)

// checkProject refuses a project with a file of settings that can't be read. What it held is unknown:
// a model that it made incremental would be built as a view, and lose its rows.
func checkProject(s *snapshot.Snapshot) error {
	var broken []diag.Diagnostic
	for file := range s.AllFiles() {
		if !slices.Contains([]string{".yml", ".yaml", ".toml"}, path.Ext(file.Path)) || file.Declared.Section != "" {
			continue
		}
		for _, d := range outcome.ErrorsAmong(lint.File(s, file.Path)) {
			if slices.Contains([]diag.Code{diag.YAMLSyntax, diag.TOMLSyntax, diag.UnreadableFile, diag.LimitExceeded, diag.BadValue}, d.Code) {
				broken = append(broken, d)
			}
		}
	}
	if len(broken) == 0 {
		return nil
	}
	return outcome.NothingRun(broken)
}

// checkTableIsOwn refuses a node whose table another one writes too, selected or not: each would destroy the other's rows.
func (r *Run) checkTableIsOwn(node *snapshot.Node) error {
	if !node.IsWritten() {
		return nil
	}
	key := state.Key(r.DB, node.Relation())
	if key == state.Key(r.DB, project.Relation{Identifier: state.Table}) {
		return outcome.FailAt(node, diag.DuplicateName, "'%s' would replace Runnel's own table %s; give it an alias", node.DisplayName(), state.Table)
	}
	for _, other := range r.writers[key] {
		if other.ID != node.ID {
			return outcome.FailAtKey(node, "alias", diag.DuplicateName, "'%s' and '%s' would both be built as %s; give one another alias or schema",
				node.DisplayName(), other.DisplayName(), r.DB.Name(node.Relation()))
		}
	}
	if r.replacesTable(node) {
		return r.checkSparesSources(node, key)
	}
	return nil
}

// replacesTable reports whether a build would put other rows in the place of all that the node's table has.
func (r *Run) replacesTable(node *snapshot.Node) bool {
	how := node.Materialization()
	if how == project.AsIncremental {
		return settings.FullRefresh(node, r.FullRefresh)
	}
	return how == project.AsView || how == project.AsTable || how.IsForSomeEngines()
}

// checkSparesSources refuses a model that would take the place of a source that it is made from, as one with the
// source's name and schema does. Nothing could bring those rows back. A table that we built is ours to replace.
func (r *Run) checkSparesSources(model *snapshot.Node, key string) error {
	if _, isOurs := r.State.Get(key); isOurs {
		return nil
	}
	for _, source := range r.sources[key] {
		if source.Source.Expression == "" && isMadeFrom(r.Snapshot, model, source) {
			return outcome.FailAtKey(model, "alias", diag.DuplicateName, "'%s' would replace %s, the table of its own source '%s'; give it another alias or schema",
				model.DisplayName(), r.DB.Name(model.Relation()), source.DisplayName())
		}
	}
	return nil
}

func isMadeFrom(s *snapshot.Snapshot, node, ancestor *snapshot.Node) bool {
	seen := map[project.ID]bool{}
	for pending := []*snapshot.Node{node}; len(pending) > 0; pending = pending[1:] {
		for _, parent := range s.Lookup(pending[0].Parents) {
			if !seen[parent.ID] {
				seen[parent.ID], pending = true, append(pending, parent)
			}
		}
	}
	return seen[ancestor.ID]
}

// ownerOf gives a node of the project whose table has a key, or nil.
func (r *Run) ownerOf(key string) *snapshot.Node {
	if owners := slices.Concat(r.writers[key], r.sources[key]); len(owners) > 0 {
		return owners[0]
	}
	return nil
}
