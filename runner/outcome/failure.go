package outcome

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
)

// Failure is an error with a code, and its places in the project's files.
type Failure struct {
	Code            diag.Code
	Message         string
	Diagnostics     []diag.Diagnostic
	MissingUpstream []*snapshot.Node
	// Final says that another try can't help.
	Final bool
	// Declined, if set, is why a warehouse that Runnel only reads did not do the work, which dbt may.
	Declined error
}

func (f *Failure) Error() string { return f.Message }

// Unwrap gives Declined.
func (f *Failure) Unwrap() error { return f.Declined }

// FailureOf is the final failure with these diagnostics, of which there must be one.
func FailureOf(found ...diag.Diagnostic) *Failure {
	return &Failure{Code: found[0].Code, Message: found[0].Message, Diagnostics: found, Final: true}
}

// FailAt is a final failure at a node.
func FailAt(node *snapshot.Node, code diag.Code, format string, args ...any) *Failure {
	return FailureOf(diag.Errorf(code, node.Location, format, args...))
}

// FailAtKey is a final failure at the place where a node's setting is written.
func FailAtKey(node *snapshot.Node, key string, code diag.Code, format string, args ...any) *Failure {
	return FailureOf(diag.Errorf(code, node.ConfigPlace(key), format, args...))
}

// ErrorsAmong leaves out the warnings and hints.
func ErrorsAmong(found []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(found), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
}

// MissingFailure is that of a node whose inputs do not exist.
func MissingFailure(node *snapshot.Node, missing []*snapshot.Node) *Failure {
	failure := &Failure{Code: diag.MissingUpstream}
	var messages []string
	for _, parent := range missing {
		d := diag.Errorf(diag.MissingUpstream, node.Location, "The source table '%s' does not exist in the warehouse", parent.DisplayName())
		if parent.IsWritten() {
			d.Message = fmt.Sprintf("'%s' is not built yet", parent.DisplayName())
			d.Help = "Build it first, as `runnel build -s +" + parent.Name + "` does."
			failure.MissingUpstream, failure.Final = append(failure.MissingUpstream, parent), true
		}
		if at := slices.IndexFunc(node.Edges, func(e snapshot.Edge) bool { return e.Target == parent.ID }); at >= 0 && node.Edges[at].Location.File != "" {
			d.Location = node.Edges[at].Location
		}
		failure.Diagnostics, messages = append(failure.Diagnostics, d), append(messages, d.Message)
	}
	failure.Message = strings.Join(messages, "; ")
	return failure
}

// NothingRun is the failure of a command that errors in the project's files stopped before any work.
func NothingRun(broken []diag.Diagnostic) error {
	failure := FailureOf(diag.Normalize(broken)...)
	failure.Message = fmt.Sprintf("nothing was run, because %s has an error: %s", failure.Diagnostics[0].File, failure.Message)
	return failure
}
