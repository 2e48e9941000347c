// Package diag is the one diagnostic type that the editor, the command line and the runner share.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/text"
)

// Severity orders findings. The values are LSP's.
type Severity uint8

const (
	// Error is certain to fail when run.
	Error Severity = iota + 1
	// Warning is probably wrong but may run.
	Warning
	// Info needs no action.
	Info
	// Hint is tidiness.
	Hint
)

var severityNames = [...]string{Error: "error", Warning: "warning", Info: "info", Hint: "hint"}

func (s Severity) String() string { return severityNames[s] }

// ParseSeverity is the inverse of String.
func ParseSeverity(name string) (Severity, bool) {
	index := slices.Index(severityNames[:], name)
	return Severity(max(index, 0)), index > 0
}

// Diagnostic is one finding at one place in a file as the user wrote it.
type Diagnostic struct {
	text.Location
	Code     Code
	Severity Severity
	Message  string
	// Help says what to do about it, in a sentence.
	Help    string
	Related []Note
	Fixes   []Fix
}

// Note points at another place that explains a diagnostic.
type Note struct {
	text.Location
	Message string
	// Join, if set, stands for the location until the note is shown, since edits to another file move it.
	Join *JoinOf
}

// JoinOf is a join by its number among those of a node.
type JoinOf struct {
	Node   string
	Number int
}

// Fix replaces a span of the diagnostic's own file.
type Fix struct {
	Title   string
	Span    text.Span
	NewText string
}

// Errorf makes an error.
func Errorf(code Code, at text.Location, format string, args ...any) Diagnostic {
	return Diagnostic{Location: at, Code: code, Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Warningf makes a warning.
func Warningf(code Code, at text.Location, format string, args ...any) Diagnostic {
	return Errorf(code, at, format, args...).WithSeverity(Warning)
}

// WithSeverity returns the diagnostic at another severity.
func (d Diagnostic) WithSeverity(severity Severity) Diagnostic {
	d.Severity = severity
	return d
}

// WithHelp returns the diagnostic with advice.
func (d Diagnostic) WithHelp(help string) Diagnostic {
	d.Help = help
	return d
}

// Normalize sorts by file and position, and drops repeats of one finding, such as a loop writes.
func Normalize(list []Diagnostic) []Diagnostic {
	slices.SortStableFunc(list, compare)
	return slices.CompactFunc(list, func(a, b Diagnostic) bool { return compare(a, b) == 0 })
}

func compare(a, b Diagnostic) int {
	return cmp.Or(
		strings.Compare(a.File, b.File),
		cmp.Compare(a.Span.Start, b.Span.Start),
		cmp.Compare(a.Span.End, b.Span.End),
		strings.Compare(string(a.Code), string(b.Code)),
		strings.Compare(a.Message, b.Message),
	)
}

// HasErrors reports whether any diagnostic is an error.
func HasErrors(list []Diagnostic) bool {
	return slices.ContainsFunc(list, func(d Diagnostic) bool { return d.Severity == Error })
}

// ChangeTo is the fix that writes newText over a span.
func ChangeTo(span text.Span, newText string) Fix {
	return Fix{Title: "Change to '" + newText + "'", Span: span, NewText: newText}
}
