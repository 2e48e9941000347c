package snapshot

import (
	"runtime"
	"slices"
	"sync"

	"runnel/analysis/diag"
	"runnel/analysis/project"
)

// What follows from the snapshot at little cost (a name that is missing, a column that YAML lists in vain) is worked
// out when it is asked for rather than stored, so it can't go stale and an edit to YAML analyses no SQL again.

// Diagnostics lists a file's findings in order, with the project's severities and its silencing comments applied.
func (s *Snapshot) Diagnostics(path string) []diag.Diagnostic {
	file := s.File(path)
	if file == nil {
		return nil
	}
	found := slices.Concat(file.syntaxDiagnostics(), s.checkDocBlocks(file))
	if file.Macros != nil {
		found = append(found, s.Macros.Duplicates(path)...)
	}
	if file.Unreadable {
		return s.present(file, found)
	}
	for _, node := range s.Lookup(file.Nodes) {
		found = append(found, s.checkNode(node)...)
		if node.Properties.Location.File == path {
			found = append(found, s.checkProperties(node)...)
		}
	}
	for _, patch := range file.Declared.Patches {
		if node := s.Patched(patch); node == nil {
			found = append(found, s.checkStrayPatch(patch)...)
		} else if node.Properties.Location.File == path {
			found = append(found, s.checkProperties(node)...)
		}
	}
	return s.present(file, found)
}

// AllDiagnostics lists every file's findings in order.
func (s *Snapshot) AllDiagnostics() []diag.Diagnostic {
	files := slices.Collect(s.AllFiles())
	parts := make([][]diag.Diagnostic, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for part := range parts {
		workers.Go(func() {
			for i := part; i < len(files); i += len(parts) {
				parts[part] = append(parts[part], s.Diagnostics(files[i].Path)...)
			}
		})
	}
	workers.Wait()
	return diag.Normalize(slices.Concat(parts...))
}

// NodeDiagnostics lists the findings about one node, in its own file and in the one that describes it.
func (s *Snapshot) NodeDiagnostics(node *Node) []diag.Diagnostic {
	own, described := s.File(node.File()), s.File(node.Properties.Location.File)
	found := s.checkNode(node)
	if own != nil && len(own.Nodes) == 1 {
		found = append(found, own.syntaxDiagnostics()...)
	}
	return slices.Concat(s.present(own, found), s.present(described, s.checkProperties(node)))
}

// checkNode gives what belongs in the node's own file.
func (s *Snapshot) checkNode(node *Node) []diag.Diagnostic {
	found := slices.Clone(node.Discovery.Diagnostics)
	if node.Enabled {
		found = slices.Concat(found, node.AnalysisDiagnostics, s.checkCycles(node), s.checkNameTaken(node), checkCursorInputs(node), s.checkTestColumns(node))
	} else {
		// dbt still parses a disabled template, but never runs it.
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Code != diag.JinjaSyntax })
	}
	if node.Config().Enabled() {
		found = append(found, s.checkReferences(node)...)
	}
	for i, d := range found {
		if d.File != node.File() {
			found[i] = movedTo(node, d)
		}
	}
	return found
}

// movedTo shows at a node a finding whose cause lies in a file that many nodes may share.
func movedTo(node *Node, d diag.Diagnostic) diag.Diagnostic {
	if d.File != "" {
		d.Related = append(slices.Clip(d.Related), diag.Note{Location: d.Location, Message: "written here"})
	}
	d.Location, d.Fixes = node.Location, nil
	return d
}

func (s *Snapshot) present(file *File, found []diag.Diagnostic) []diag.Diagnostic {
	var shown []diag.Diagnostic
	pastLimit := false
	for _, d := range found {
		// What passes one limit tends to pass the next one too.
		repeated := pastLimit && d.Code == diag.LimitExceeded
		pastLimit = pastLimit || d.Code == diag.LimitExceeded
		if repeated || isDownloaded(file) && d.Severity != diag.Error || isSilenced(file, d) {
			continue
		}
		if severity, set := s.Project.Severities[d.Code]; set {
			d.Severity = severity
		}
		if d.Severity != 0 {
			shown = append(shown, d)
		}
	}
	return diag.Normalize(shown)
}

func isDownloaded(file *File) bool {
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
