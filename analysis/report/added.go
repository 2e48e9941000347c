package report

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// identity is what a finding keeps when it moves. Each way of pairing findings leaves some fields empty.
type identity struct {
	code     diag.Code
	severity diag.Severity
	// gist is the message without its lists and suggestions, and marked is the text that it points at.
	file, gist, marked string
	// before is the word before that text, and line all of its line.
	before, line string
}

func identify(s *snapshot.Snapshot, d diag.Diagnostic) identity {
	id := identity{code: d.Code, severity: d.Severity, file: d.File}
	id.gist, _, _ = strings.Cut(d.Message, " (")
	id.gist, _, _ = strings.Cut(id.gist, ". Did you mean")
	if file := s.File(d.File); file != nil && int(d.Span.End) <= len(file.Lines().Content()) {
		lines, words := file.Lines(), func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
		id.marked = words(d.Span.In(lines.Content()))
		id.line = words(lines.Line(lines.Position(int(d.Span.Start), text.Bytes).Line).In(lines.Content()))
		before := strings.TrimSpace(lines.Content()[:d.Span.Start])
		id.before = words(before[strings.LastIndexAny(before, " \t\n")+1:])
	}
	return id
}

// pairings go from the closest match to the loosest, so that of two alike the one that was added is the one reported.
var pairings = []func(identity) identity{
	func(id identity) identity { return id },
	func(id identity) identity { id.line = ""; return id },
	func(id identity) identity { id.file, id.before = "", ""; return id },
	func(id identity) identity { id.line, id.before = "", ""; return id },
	func(id identity) identity { id.line, id.before, id.marked = "", "", ""; return id },
}

// added lists the findings that pair with none of base. One that has moved, in its file or to another, is not among them.
func added(base, head *snapshot.Snapshot) []diag.Diagnostic {
	var old []identity
	for _, d := range lint.All(base) {
		old = append(old, identify(base, d))
	}
	left := lint.All(head)
	pair := func(by func(identity) identity) {
		unpaired := map[identity]int{}
		for _, id := range old {
			unpaired[by(id)]++
		}
		paired := map[identity]int{}
		left = slices.DeleteFunc(left, func(d diag.Diagnostic) bool {
			key := by(identify(head, d))
			if paired[key] == unpaired[key] {
				return false
			}
			paired[key]++
			return true
		})
		old = slices.DeleteFunc(old, func(id identity) bool { paired[by(id)]--; return paired[by(id)] >= 0 })
	}
	for _, by := range pairings {
		pair(by)
	}
	// A message may name its own model, or one that was renamed.
	pair(func(id identity) identity {
		if base.File(id.file) == nil || head.File(id.file) == nil {
			id.file, id.gist, id.before = "", "", ""
		}
		return id
	})
	return left
}

// Since is the check with only the findings that base lacks.
func (c *Check) Since(base *snapshot.Snapshot) *Check {
	type place struct {
		text.Location
		message string
	}
	isAdded := map[place]bool{}
	for _, d := range added(base, c.Snapshot) {
		isAdded[place{d.Location, d.Message}] = true
	}
	since := *c
	since.Diagnostics = slices.DeleteFunc(slices.Clone(c.Diagnostics), func(d diag.Diagnostic) bool { return !isAdded[place{d.Location, d.Message}] })
	since.Summary.count(since.Diagnostics)
	since.Summary.Old = c.Summary.Errors + c.Summary.Warnings - since.Summary.Errors - since.Summary.Warnings
	return &since
}
