package main

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/previous"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/incremental"
	"runnel/runner"
	"runnel/runner/outcome"
)

func init() { register(newRetryCommand) }

func newRetryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry",
		Short: "Run again what the last command failed at or skipped",
		Long: `Run the last command again, with its flags, on the nodes that failed or were skipped.
A flag that is given here replaces that command's. --state names a folder with other run results, Runnel's or dbt's.`,
		Example: "  runnel retry\n  runnel retry --state last-night --threads 1",
		Args:    cobra.NoArgs,
	}
	f := addProjectFlags(cmd)
	f.addStateFlag()
	addFormatFlag(cmd)
	f.addVariableFlag("warn-error", "bool", "fail on warnings, and run again the tests that warned")
	cmd.Flags().BoolP("full-refresh", "f", false, "build from nothing what would be added to or kept")
	cmd.Flags().String("args", "", "the arguments of an operation, as a `YAML` mapping")
	cmd.RunE = func(*cobra.Command, []string) error {
		// DBT_STATE is there for the command's own use, so only the flag itself moves the results.
		stateDir := f.stateDir
		s, err := f.loadGraph()
		if err != nil {
			return err
		}
		last, err := incremental.Artifacts(s.Root, cmp.Or(stateDir, s.Project.OutputDir)).Results()
		if err != nil {
			return usagef("there is nothing to retry: %v", err)
		}
		return retry(cmd, last)
	}
	return cmd
}

// retriedKey holds, in the context of a command that is retried, the results of its last run.
type retriedKey struct{}

func retry(cmd *cobra.Command, last *previous.Results) error {
	path := []string{last.Command}
	if last.Command == runner.FreshnessCommand {
		path = []string{"source", last.Command}
	}
	again, _, _ := cmd.Root().Find(path)
	// That flag marks the commands of addConnectFlags, of which only plan runs nothing.
	if again.Flags().Lookup("warn-error-options") == nil || again.Name() == "plan" {
		return usagef("the last command, '%s', is not one that can be retried", last.Command)
	}
	if last.Command == runner.OperationCommand && !slices.ContainsFunc(last.Results, func(r previous.Result) bool { return r.Status != "success" }) {
		return printNothingToDo(cmd)
	}
	arguments, given := withoutPlaces(last.Arguments), flagValues(cmd)
	delete(given, stateFlag)
	maps.Copy(arguments, given)
	for name, value := range arguments {
		name = strings.ReplaceAll(name, "_", "-")
		if err := setFlag(again, name, value); err != nil {
			return usagef("the flag --%s of the last command: %v", name, err)
		}
	}
	again.SetContext(context.WithValue(cmd.Context(), retriedKey{}, last))
	macro, _ := arguments[macroArgument].(string)
	return again.RunE(again, []string{macro})
}

func printNothingToDo(cmd *cobra.Command) error {
	nothing := &outcome.Report{Results: []*outcome.Result{}}
	if cmd.Flag("format").Value.String() == formatJSON {
		return printJSON(cmd, nothing)
	}
	return printText(cmd, closingText(nil, report.Style{}, nothing))
}

// narrowToRetry keeps, in a retry, what is left to do.
func narrowToRetry(ctx context.Context, s *snapshot.Snapshot, options *runner.Options) {
	if last, isRetry := ctx.Value(retriedKey{}).(*previous.Results); isRetry {
		options.Retry(s, last)
	}
}
