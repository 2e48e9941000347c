package lint

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/parallel"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// What follows from the snapshot at little cost (a name that is missing, a column that YAML lists in vain) is worked
// out when it is asked for rather than stored, so it can't go stale and an edit to YAML analyses no SQL again.

// File lists a file's findings in order, with the project's severities and its silencing comments applied.
func File(s *snapshot.Snapshot, path string) []diag.Diagnostic {
	file := s.File(path)
	if file == nil {
		return nil
	}
	found := slices.Clone(syntaxDiagnostics(file))
	for _, rule := range rules {
		if rule.File != nil {
			found = append(found, rule.File(s, file)...)
		}
	}
	if file.Macros != nil {
		found = append(found, s.Macros.Duplicates(path)...)
	}
	if file.Unreadable {
		return present(s, file, found)
	}
	for _, node := range s.Lookup(file.Nodes) {
		found = append(found, checkNode(s, node)...)
		if node.Properties.Location.File == path {
			found = append(found, checkProperties(s, node)...)
		}
	}
	for _, patch := range file.Declared.Patches {
		if node := s.Patched(patch); node != nil && node.Properties.Location.File == path {
			found = append(found, checkProperties(s, node)...)
		}
	}
	return present(s, file, found)
}

// All lists every file's findings in order.
func All(s *snapshot.Snapshot) []diag.Diagnostic {
	// Files lie in memory in about this order.
	files := slices.SortedFunc(s.AllFiles(), func(a, b *snapshot.File) int { return strings.Compare(a.Path, b.Path) })
	found := make([][]diag.Diagnostic, len(files))
	_ = parallel.Each(context.Background(), len(files), func(i int) error {
		found[i] = File(s, files[i].Path)
		return nil
	})
	return diag.Normalize(slices.Concat(found...))
}

// Node lists the findings about one node, in its own file and in the one that describes it.
func Node(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	own, described := s.File(node.File()), s.File(node.Properties.Location.File)
	found := checkNode(s, node)
	if own != nil && len(own.Nodes) == 1 {
		found = append(found, syntaxDiagnostics(own)...)
	}
	return slices.Concat(present(s, own, found), present(s, described, checkProperties(s, node)))
}

// checkNode gives what belongs in the node's own file.
func checkNode(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	found := slices.Clone(node.Discovery.Diagnostics)
	if node.Enabled {
		found = append(found, node.AnalysisDiagnostics...)
	} else {
		// dbt still parses a disabled template, but never runs it.
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Code != diag.JinjaSyntax })
	}
	for _, rule := range rules {
		if rule.Node != nil && (node.Enabled || rule.EvenIfSwitchedOff && node.Config().Enabled()) {
			found = append(found, rule.Node(s, node)...)
		}
	}
	for i, d := range found {
		if d.File != node.File() {
			found[i] = movedTo(node, d)
		}
		if d.Code == diag.FanOut {
			found[i].Related = placeJoins(s, found[i].Related)
		}
	}
	return found
}

// checkProperties gives what belongs in the file that describes the node.
func checkProperties(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, rule := range rules {
		if rule.Properties != nil && node.Enabled {
			found = append(found, rule.Properties(s, node)...)
		}
	}
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.File != node.Properties.Location.File })
}

func syntaxDiagnostics(file *snapshot.File) []diag.Diagnostic {
	if file.Macros != nil {
		return slices.Concat(file.Declared.Diagnostics, file.Macros.Diagnostics)
	}
	return file.Declared.Diagnostics
}

// movedTo shows at a node a finding whose cause lies in a file that many nodes may share.
func movedTo(node *snapshot.Node, d diag.Diagnostic) diag.Diagnostic {
	if d.File != "" {
		d.Related = append(slices.Clip(d.Related), diag.Note{Location: d.Location, Message: "written here"})
	}
	d.Location, d.Fixes = node.Location, nil
	return d
}

func present(s *snapshot.Snapshot, file *snapshot.File, found []diag.Diagnostic) []diag.Diagnostic {
	var shown []diag.Diagnostic
	pastLimit := false
	for _, d := range found {
		// What passes one limit tends to pass the next one too.
		repeated := pastLimit && d.Code == diag.LimitExceeded
		pastLimit = pastLimit || d.Code == diag.LimitExceeded
		isIdle := d.Code == diag.DbtRefuses && !s.Project.IsDbt || isDownloaded(file) && d.Severity != diag.Error
		if repeated || isIdle || isSilenced(file, d) {
			continue
		}
		if d.Severity = s.Project.Severities.Of(d); d.Severity != 0 {
			shown = append(shown, d)
		}
	}
	return diag.Normalize(shown)
}

func isDownloaded(file *snapshot.File) bool {
	return file != nil && file.Package != nil && file.Package.Downloaded
}

func kindWord(kind project.Kind) string {
	switch kind {
	case project.UnitTest:
		return "unit test"
	case project.SemanticModel:
		return "semantic model"
	}
	return string(kind)
}
