package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner/outcome"
)

// explainedError is an error whose places in the project's files are known.
type explainedError struct {
	error
	findings []report.Finding
	// shown says that stderr has the message already.
	shown bool
}

func (e explainedError) Unwrap() error { return e.error }

// explainFailure shows the lines of the project that an error points at.
func explainFailure(cmd *cobra.Command, s *snapshot.Snapshot, err error) error {
	failure, located := errors.AsType[*outcome.Failure](err)
	if !located {
		return err
	}
	shown := diagnosticsText(s, styleFor(cmd.ErrOrStderr()), failure.Diagnostics)
	fmt.Fprint(cmd.ErrOrStderr(), shown)
	check := report.Check{Snapshot: s, Diagnostics: failure.Diagnostics}
	return explainedError{err, check.Findings(), strings.Contains(shown, failure.Message)}
}

// printFailure tells of the error that ended a command: on stderr, and where JSON was asked for on stdout too.
func printFailure(cmd *cobra.Command, args []string, err error) {
	explained, _ := errors.AsType[explainedError](err)
	if stderr := cmd.ErrOrStderr(); !explained.shown {
		fmt.Fprintln(stderr, styleFor(stderr).Red("error:"), report.PrintableLines(err.Error()))
	}
	// A wrong flag stops the parser before it reaches those after it.
	if format := cmd.Flags().Lookup("format"); format != nil && (format.Value.String() == formatJSON || slices.Contains(args, "--json")) {
		_ = printJSON(cmd, map[string]any{"error": map[string]any{"message": err.Error(), "diagnostics": append([]report.Finding{}, explained.findings...)}})
	}
}
