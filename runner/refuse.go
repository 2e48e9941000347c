package runner

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/runner/state"
)

// checkProject refuses a project with a file of settings that can't be read. What it held is unknown:
// a model that it made incremental would be built as a view, and lose its rows.
func checkProject(s *snapshot.Snapshot) error {
	var broken []diag.Diagnostic
	for file := range s.AllFiles() {
		folder, _, _ := strings.Cut(file.Path, "/")
		if !slices.Contains([]string{".yml", ".yaml", ".toml"}, path.Ext(file.Path)) || slices.Contains([]string{"cubes", "metrics", "jobs"}, folder) {
			continue
		}
		for _, d := range errorsAmong(lint.File(s, file.Path)) {
			if slices.Contains([]diag.Code{diag.YAMLSyntax, diag.TOMLSyntax, diag.UnreadableFile, diag.LimitExceeded, diag.BadValue}, d.Code) {
				broken = append(broken, d)
			}
		}
	}
	if len(broken) == 0 {
		return nil
	}
	return NothingRun(broken)
}

// NothingRun is the failure of a command that errors in the project's files stopped before any work.
func NothingRun(broken []diag.Diagnostic) error {
	failure := failureOf(diag.Normalize(broken)...)
	failure.Message = fmt.Sprintf("nothing was run, because %s has an error: %s", failure.Diagnostics[0].File, failure.Message)
	return failure
}

// compileErrors stop a node before it is rendered. Whether its SQL is right is left to the engine.
var compileErrors = []diag.Code{
	diag.JinjaSyntax, diag.HeaderSyntax, diag.UnknownRef, diag.UnknownSource, diag.Cycle, diag.DuplicateName,
	diag.CursorWithoutInputs, diag.UnreadableFile, diag.BadValue,
}

func checkCompiles(s *snapshot.Snapshot, node *snapshot.Node) error {
	found := slices.DeleteFunc(errorsAmong(lint.Node(s, node)), func(d diag.Diagnostic) bool { return !slices.Contains(compileErrors, d.Code) })
	// An error in the first pass may have cut the config short.
	if found = diag.Normalize(append(found, errorsAmong(node.Discovery.Diagnostics)...)); len(found) > 0 {
		return failureOf(found...)
	}
	relation := node.Relation()
	switch {
	case len(node.Cycle) > 0:
		return failAt(node, diag.Cycle, "'%s' depends on itself", node.DisplayName())
	case IsWritten(node) && strings.Contains(relation.Database+relation.Schema+relation.Identifier, render.UnknownName):
		return failAt(node, diag.BuildError, "The name of the table of '%s' rests on a value that is not known, such as an unset environment variable", node.DisplayName())
	}
	return nil
}

// checkTableIsOwn refuses a node whose table another one writes too, selected or not: each would destroy the other's rows.
func (r *Run) checkTableIsOwn(node *snapshot.Node) error {
	if !IsWritten(node) {
		return nil
	}
	key := state.Key(r.DB, node.Relation())
	if key == state.Key(r.DB, project.Relation{Identifier: state.Table}) {
		return failAt(node, diag.DuplicateName, "'%s' would replace Runnel's own table %s; give it an alias", node.DisplayName(), state.Table)
	}
	for _, other := range r.writers[key] {
		if other.ID != node.ID {
			return failAtKey(node, "alias", diag.DuplicateName, "'%s' and '%s' would both be built as %s; give one another alias or schema",
				node.DisplayName(), other.DisplayName(), r.DB.Name(node.Relation()))
		}
	}
	if how := materialization(node); how == view || how == table {
		return r.checkSparesSources(node, key)
	}
	return nil
}

// checkSparesSources refuses a model that would take the place of a source that it is made from, as one with the
// source's name and schema does. Nothing could bring those rows back. A table that we built is ours to replace.
func (r *Run) checkSparesSources(model *snapshot.Node, key string) error {
	if _, isOurs := r.State.Get(key); isOurs {
		return nil
	}
	for _, source := range r.sources[key] {
		if source.Source.Expression == "" && isMadeFrom(r.Snapshot, model, source) {
			return failAtKey(model, "alias", diag.DuplicateName, "'%s' would replace %s, the table of its own source '%s'; give it another alias or schema",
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

// refusals are the selected assets that need something we don't support.
func (r *Run) refusals() map[project.ID]*Failure {
	refused := map[project.ID]*Failure{}
	for _, node := range r.nodes {
		if _, failure := readRecipe(r.Snapshot, node); failure != nil && failure.Code == diag.Unsupported {
			refused[node.ID] = failure
		}
	}
	return refused
}

// refuse ends the run before any work.
func (r *Run) refuse(refused map[project.ID]*Failure) {
	r.total = len(r.nodes)
	var others []*snapshot.Node
	for _, node := range r.nodes {
		if failure := refused[node.ID]; failure != nil {
			result := newResult(node)
			failure.Diagnostics[0].Help = "Nothing was built. To build the rest, add --exclude " + node.Name + "+."
			result.fail(failure)
			r.end(result)
		} else {
			others = append(others, node)
		}
	}
	r.skipAll(others, "the selection holds something that can't be built")
}
