package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
)

type checkArguments struct {
	Path string `json:"path,omitempty" jsonschema:"a file or folder to keep to, from the project's root; with sql, the file that it is meant for"`
	SQL  string `json:"sql,omitempty" jsonschema:"the text of a model that is not saved yet, which may use ref and source"`
	Paging
}

func (s *server) check(ctx context.Context, arguments checkArguments) (string, error) {
	wanted := path.Clean(filepath.ToSlash(arguments.Path))
	if filepath.IsAbs(arguments.Path) {
		wanted = s.project.Path(arguments.Path)
	}
	s.looking.Lock()
	defer s.looking.Unlock()
	saved, err := s.project.CaughtUp(ctx)
	if err != nil {
		return "", err
	}
	if arguments.SQL != "" {
		return s.checkUnsaved(ctx, saved, wanted, arguments.SQL)
	}
	isWanted := func(file string) bool { return wanted == "." || file == wanted || strings.HasPrefix(file, wanted+"/") }
	if wanted != "." && saved.File(wanted) == nil && !slices.ContainsFunc(pathsOf(saved), isWanted) {
		return "", fmt.Errorf("the project has no file at '%s'%s", wanted, diag.DidYouMean(wanted, slices.Values(pathsOf(saved))))
	}
	found := slices.DeleteFunc(s.allFindings(), func(d diag.Diagnostic) bool { return !isWanted(d.File) })
	return findingsText(saved, found), nil
}

func pathsOf(s *snapshot.Snapshot) (paths []string) {
	for file := range s.AllFiles() {
		paths = append(paths, file.Path)
	}
	return paths
}

func (s *server) allFindings() (found []diag.Diagnostic) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, file := range slices.Sorted(maps.Keys(s.findings)) {
		found = append(found, s.findings[file]...)
	}
	return found
}

// checkUnsaved gives the findings that a file would have with some text, and those that it would add elsewhere.
func (s *server) checkUnsaved(ctx context.Context, saved *snapshot.Snapshot, file, sql string) (string, error) {
	if file == "." {
		file = path.Join(modelsFolder(saved), "unsaved_sql.sql")
	}
	if !filepath.IsLocal(file) || !strings.EqualFold(path.Ext(file), ".sql") {
		return "", errors.New("with sql, path must name a .sql file inside the project")
	}
	type place struct {
		file    string
		start   int32
		message string
	}
	before := map[place]bool{}
	for _, d := range s.allFindings() {
		before[place{d.File, d.Span.Start, d.Message}] = true
	}
	s.project.Edit(file, sql, 1)
	defer s.project.CloseFile(file)
	edited, err := s.project.Snapshot(ctx)
	if err != nil {
		return "", err
	}
	if read := edited.File(file); read == nil || len(read.Nodes) == 0 && read.Macros == nil {
		return "", fmt.Errorf("the project reads no SQL at '%s'; its models are in '%s'", file, modelsFolder(saved))
	}
	elsewhere := slices.DeleteFunc(s.allFindings(), func(d diag.Diagnostic) bool {
		return d.File == file || before[place{d.File, d.Span.Start, d.Message}]
	})
	answer := findingsText(edited, append(lint.File(edited, file), elsewhere...))
	if nodes := edited.NodesIn(file); len(nodes) == 1 && nodes[0].Parsed {
		answer += "\nIt gives:\n" + columnsText(edited, nodes[0]) + grainText(nodes[0])
	}
	return answer, nil
}

func modelsFolder(s *snapshot.Snapshot) string {
	for node := range s.All() {
		if node.IsSQLModel() && node.Package == s.Project.Root() {
			folder, _, _ := strings.Cut(node.File(), "/")
			return folder
		}
	}
	return "models"
}

// mostFindings bounds an answer's cost. An agent that has more to mend asks for a folder.
const mostFindings = 500

// findingsText has the counts first and then the errors, since only a first page may be read.
func findingsText(s *snapshot.Snapshot, found []diag.Diagnostic) string {
	found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Severity > diag.Warning })
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	counts := map[diag.Severity]int{}
	for _, d := range found {
		counts[d.Severity]++
	}
	answer := report.Count(counts[diag.Error], "error") + ", " + report.Count(counts[diag.Warning], "warning") + "\n"
	if len(found) > mostFindings {
		answer += fmt.Sprintf("Only the first %d follow; give a path for the others.\n", mostFindings)
	}
	if len(found) > 0 {
		answer += "\n" + report.Diagnostics(s, report.Style{}, found[:min(len(found), mostFindings)])
	}
	return answer
}
