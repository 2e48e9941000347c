package project

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"runnel/analysis/diag"
)

// Severities replace the usual ones of some codes. Of those that fit a finding, the last wins.
type Severities []Severity

// Severity is that of a code in some files. Zero turns the code off.
type Severity struct {
	Code diag.Code
	// Path is a file, a folder or a pattern of either, from the project's root. It is "." for all files.
	Path     string
	Severity diag.Severity
}

// Of is the severity that a finding is shown with.
func (all Severities) Of(d diag.Diagnostic) diag.Severity {
	for _, s := range slices.Backward(all) {
		if s.Code == d.Code && (s.Path == "." || doublestar.MatchUnvalidated(s.Path+"/**", d.File+"/")) {
			return s.Severity
		}
	}
	return d.Severity
}
