package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/outcome"
)

func init() { register(newRunOperationCommand) }

func newRunOperationCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run-operation MACRO",
		Short: "Call a macro, with the warehouse at hand",
		Long: `Call a macro of the project or of a package. What it prints or logs goes to stdout.
As in dbt, the SQL that it returns is not run: it must call run_query or statement.`,
		Example: `  runnel run-operation grant_select --args '{role: reporter}'
  runnel run-operation codegen.generate_source --args '{schema_name: raw}' > models/raw.yml`,
		Args: cobra.ExactArgs(1),
	}
	f := addConnectFlags(cmd)
	arguments := cmd.Flags().String("args", "", "the macro's arguments as a `YAML` mapping, such as '{role: reporter}'")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		printed := cmd.OutOrStdout()
		if f.format.isJSON() {
			printed = cmd.ErrOrStderr()
		}
		operation := runner.Operation{Macro: args[0], Print: func(line string) { fmt.Fprintln(printed, report.PrintableLines(line)) }}
		if operation.Arguments, err = parseMapping("--args", *arguments, "{role: reporter}"); err != nil {
			return err
		}
		f.keepsStdout = true
		return f.execute(func(ctx context.Context, s *snapshot.Snapshot, options runner.Options) (*outcome.Report, error) {
			options.Arguments[macroArgument] = operation.Macro
			return runner.RunOperation(ctx, s, options, operation)
		})
	}
	return cmd
}
