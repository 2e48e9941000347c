// Package report writes what analysis found for people and for other programs.
// Whatever a project's files say stays text in each format.
package report

import (
	"iter"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// Check is the result of checking a project.
type Check struct {
	Snapshot    *snapshot.Snapshot
	Diagnostics []diag.Diagnostic
	Summary     Summary
}

// Summary counts models and findings.
type Summary struct {
	Models   int `json:"models"`
	Parsed   int `json:"parsed"`
	Resolved int `json:"resolved"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// Old counts the errors and warnings that are left out because a base has them too.
	Old int `json:"old,omitzero"`
}

// InferredDialect is the dialect that was chosen for a project with no profile, as JSON gives it.
type InferredDialect struct {
	Name    string `json:"name"`
	Because string `json:"because"`
}

// InferredDialect is nil unless one was chosen.
func (c *Check) InferredDialect() *InferredDialect {
	inferred := c.Snapshot.Inferred
	if inferred == nil {
		return nil
	}
	return &InferredDialect{inferred.Dialect.Name, inferred.Because}
}

// CheckAll gathers every finding.
func CheckAll(s *snapshot.Snapshot) *Check { return newCheck(s, lint.All(s), s.All()) }

// CheckNodes gathers the findings about some nodes, and those about the project as a whole, which bear on every node.
func CheckNodes(s *snapshot.Snapshot, nodes []*snapshot.Node) *Check {
	var found []diag.Diagnostic
	for _, node := range nodes {
		found = append(found, lint.Node(s, node)...)
	}
	for file := range s.AllFiles() {
		for _, d := range lint.File(s, file.Path) {
			if isSettings(file) || d.Severity == diag.Error && (file.Macros != nil || d.Code == diag.YAMLSyntax) {
				found = append(found, d)
			}
		}
	}
	return newCheck(s, diag.Normalize(found), slices.Values(nodes))
}

func newCheck(s *snapshot.Snapshot, found []diag.Diagnostic, nodes iter.Seq[*snapshot.Node]) *Check {
	counted := snapshot.Summarize(nodes)
	summary := Summary{Models: counted.Models, Parsed: counted.Parsed, Resolved: counted.Resolved}
	summary.count(found)
	return &Check{s, found, summary}
}

func (s *Summary) count(found []diag.Diagnostic) {
	s.Errors, s.Warnings = 0, 0
	for _, d := range found {
		switch d.Severity {
		case diag.Error:
			s.Errors++
		case diag.Warning:
			s.Warnings++
		}
	}
}

// Failed reports whether the check should end with a failing status.
func (c *Check) Failed(warnError bool) bool {
	return c.Summary.Errors > 0 || warnError && c.Summary.Warnings > 0
}

// Place is a location in lines and characters, from 1. Its end is just past the last character.
type Place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

// PlaceOf converts a location.
func PlaceOf(s *snapshot.Snapshot, at text.Location) Place {
	var start, end text.Position
	if file := s.File(at.File); file != nil {
		start, end = file.Lines().Position(int(at.Span.Start), text.Runes), file.Lines().Position(int(at.Span.End), text.Runes)
	}
	return Place{at.File, start.Line + 1, start.Column + 1, end.Line + 1, end.Column + 1}
}

// Finding is a diagnostic as JSON gives it.
type Finding struct {
	Code     diag.Code `json:"code"`
	Severity string    `json:"severity"`
	Message  string    `json:"message"`
	Place
	Help    string `json:"help,omitzero"`
	Related []Note `json:"related,omitempty"`
	Fixes   []Fix  `json:"fixes,omitempty"`
}

// Note is another place that explains a Finding.
type Note struct {
	Message string `json:"message"`
	Place
}

// Fix replaces a place with new text.
type Fix struct {
	Title   string `json:"title"`
	NewText string `json:"new_text"`
	Place
}

// Findings converts the diagnostics. The list is never nil.
func (c *Check) Findings() []Finding {
	findings := make([]Finding, len(c.Diagnostics))
	for i, d := range c.Diagnostics {
		finding := Finding{Code: d.Code, Severity: d.Severity.String(), Message: d.Message, Place: PlaceOf(c.Snapshot, d.Location), Help: d.Help}
		for _, note := range d.Related {
			finding.Related = append(finding.Related, Note{note.Message, PlaceOf(c.Snapshot, note.Location)})
		}
		for _, fix := range d.Fixes {
			finding.Fixes = append(finding.Fixes, Fix{fix.Title, fix.NewText, PlaceOf(c.Snapshot, text.Location{File: d.File, Span: fix.Span})})
		}
		findings[i] = finding
	}
	return findings
}
