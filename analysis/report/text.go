package report

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// A long line is cut to this many bytes before a finding, and this many from its start.
const (
	excerptBefore = 60
	excerptAfter  = 100
)

// Text writes each finding with its excerpt, and then the summary.
func (c *Check) Text(style Style) string {
	return Diagnostics(c.Snapshot, style, c.Diagnostics) + c.inferredLine(style) + c.Summary.Text(style) + "\n"
}

func (c *Check) inferredLine(style Style) string {
	if c.Snapshot.Inferred == nil {
		return ""
	}
	return style.Faint("With no profile, the SQL is read as "+Printable(c.Snapshot.Inferred.String())+".") + "\n"
}

// Text is the summary in one line.
func (s Summary) Text(style Style) string {
	findings := Count(s.Errors, "error") + ", " + Count(s.Warnings, "warning")
	switch {
	case s.Errors > 0:
		findings = style.Red(findings)
	case s.Warnings > 0:
		findings = style.Yellow(findings)
	default:
		findings = style.Green(findings)
	}
	if s.Old > 0 {
		findings += fmt.Sprintf(", besides %d that the base has too", s.Old)
	}
	return fmt.Sprintf("%s (%d parsed, %d resolved): %s", Count(s.Models, "model"), s.Parsed, s.Resolved, findings)
}

// Diagnostics writes each finding as "file:line:column: severity[code]: message", with its excerpt, notes and hint.
// One that repeats in a file is written once, with its count and the other lines.
func Diagnostics(s *snapshot.Snapshot, style Style, list []diag.Diagnostic) string {
	var out strings.Builder
	quotable := map[*snapshot.File]bool{}
	for _, alike := range groupRepeats(list) {
		d := alike[0]
		paint := style.severity(d.Severity)
		at := PlaceOf(s, d.Location)
		message := strings.ReplaceAll(PrintableLines(d.Message), "\n", "\n  | ")
		fmt.Fprintf(&out, "%s: %s: %s\n", at, paint(fmt.Sprintf("%s[%s]", d.Severity, d.Code)), style.Bold(message))
		file := s.File(d.File)
		if _, known := quotable[file]; !known {
			quotable[file] = file != nil && !mayHoldSecrets(file)
		}
		if quotable[file] {
			out.WriteString(excerpt(file, at.Line, d, style))
		}
		for _, note := range d.Related {
			fmt.Fprintf(&out, "  %s %s: %s\n", style.Cyan("note:"), PlaceOf(s, note.Location), Printable(note.Message))
		}
		if len(alike) > 1 {
			fmt.Fprintf(&out, "  %s %d times in this file; also on %s\n", style.Cyan("note:"), len(alike), linesOf(s, alike[1:]))
		}
		if d.Help != "" {
			fmt.Fprintf(&out, "  %s %s\n", style.Cyan("hint:"), Printable(d.Help))
		}
		out.WriteString("\n")
	}
	return out.String()
}

// groupRepeats puts together the findings of a file that say the same, in the order of each one's first.
func groupRepeats(list []diag.Diagnostic) (groups [][]diag.Diagnostic) {
	type saying struct {
		file, message string
		severity      diag.Severity
	}
	groupOf := map[saying]int{}
	for _, d := range list {
		key := saying{d.File, d.Message, d.Severity}
		if _, seen := groupOf[key]; !seen {
			groupOf[key], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[key]] = append(groups[groupOf[key]], d)
	}
	return groups
}

func linesOf(s *snapshot.Snapshot, list []diag.Diagnostic) string {
	var lines []string
	for _, d := range list {
		lines = append(lines, strconv.Itoa(PlaceOf(s, d.Location).Line))
	}
	switch lines = slices.Compact(lines); {
	case len(lines) == 1:
		return "line " + lines[0]
	case len(lines) > maxListed:
		return fmt.Sprintf("lines %s and %d more", strings.Join(lines[:maxListed], ", "), len(lines)-maxListed)
	}
	return "lines " + strings.Join(lines, ", ")
}

// String is the form that terminals and editors link: file:line:column.
func (p Place) String() string { return fmt.Sprintf("%s:%d:%d", Printable(p.File), p.Line, p.Column) }

func (s Style) severity(severity diag.Severity) func(string) string {
	switch severity {
	case diag.Error:
		return s.Red
	case diag.Warning:
		return s.Yellow
	}
	return s.Cyan
}

func isSettings(file *snapshot.File) bool { return file.Role == project.Unrelated }

var credential = regexp.MustCompile(`(?i)\bpass\b|passw|passphrase|secret|token|(private|access|api)_?key|credential|://[^/\s]*@`)

// mayHoldSecrets picks the settings files whose lines must not reach a CI log.
func mayHoldSecrets(file *snapshot.File) bool {
	return isSettings(file) && (file.IsProfiles() || strings.EqualFold(path.Base(file.Path), ".env") || credential.MatchString(file.Content))
}

// excerpt quotes the finding's first line, with carets under it.
func excerpt(file *snapshot.File, number int, d diag.Diagnostic, style Style) string {
	content, line := file.Lines().Content(), file.Lines().Line(number-1)
	if line.Len() == 0 {
		return ""
	}
	start := int(min(max(d.Span.Start, line.Start), line.End))
	from, to := runeStart(content, max(int(line.Start), start-excerptBefore)), runeStart(content, min(int(line.End), start+excerptAfter))
	end := max(start, min(int(d.Span.End), to))
	before, marked, after := PrintableLines(content[from:start]), PrintableLines(content[start:end]), PrintableLines(content[end:to])
	if from > int(line.Start) {
		before = "…" + before
	}
	if to < int(line.End) {
		after += "…"
	}
	gutter := strconv.Itoa(number)
	carets := style.severity(d.Severity)(strings.Repeat("^", max(1, runewidth.StringWidth(marked))))
	return fmt.Sprintf("  %s %s\n  %s %s%s\n",
		style.Faint(gutter+" |"), before+marked+after,
		style.Faint(strings.Repeat(" ", len(gutter))+" |"), strings.Repeat(" ", runewidth.StringWidth(before)), carets)
}

func runeStart(content string, offset int) int {
	for offset > 0 && offset < len(content) && !utf8.RuneStart(content[offset]) {
		offset--
	}
	return offset
}
