package attempt

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/runner/outcome"
)

// compileErrors stop a node before it is rendered. Whether its SQL is right is left to the engine.
var compileErrors = []diag.Code{
	diag.JinjaSyntax, diag.HeaderSyntax, diag.UnknownRef, diag.UnknownSource, diag.Cycle, diag.DuplicateName,
	diag.CursorWithoutInputs, diag.UnreadableFile, diag.BadValue,
}

// CheckCompiles fails for a node that must not be rendered.
func CheckCompiles(s *snapshot.Snapshot, node *snapshot.Node) error {
	found := slices.DeleteFunc(outcome.ErrorsAmong(lint.Node(s, node)), func(d diag.Diagnostic) bool { return !slices.Contains(compileErrors, d.Code) })
	// An error in the first pass may have cut the config short.
	if found = diag.Normalize(append(found, outcome.ErrorsAmong(node.Discovery.Diagnostics)...)); len(found) > 0 {
		return outcome.FailureOf(found...)
	}
	relation := node.Relation()
	switch {
	case len(node.Cycle) > 0:
		return outcome.FailAt(node, diag.Cycle, "'%s' depends on itself", node.DisplayName())
	case node.IsWritten() && strings.Contains(relation.Database+relation.Schema+relation.Identifier, render.UnknownName):
		return outcome.FailAt(node, diag.BuildError, "The name of the table of '%s' rests on a value that is not known, such as an unset environment variable", node.DisplayName())
	}
	return nil
}

// CheckSettings fails for a node whose settings a build can't follow.
func CheckSettings(node *snapshot.Node, read settings.Node) *outcome.Failure {
	var found []diag.Diagnostic
	for _, problem := range read.Problems {
		code := diag.BadValue
		if problem.Cause == settings.Unsupported {
			code = diag.Unsupported
		}
		found = append(found, diag.Errorf(code, node.ConfigPlace(problem.Key), "%s", problem.Message))
	}
	if len(found) == 0 {
		return nil
	}
	return outcome.FailureOf(found...)
}
