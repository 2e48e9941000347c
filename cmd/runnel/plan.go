package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/diag"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner"
)

func init() { register(newPlanCommand) }

func newPlanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plan",
		Short:   "Say what a build would do and why, and write nothing",
		Example: "  runnel plan\n  runnel plan -s loans+ --full-refresh\n  runnel plan --stale --json",
	}
	f := addBuildFlags(cmd).withTestFlags()
	cmd.RunE = func(*cobra.Command, []string) error {
		s, options, err := f.prepare()
		if err != nil {
			return err
		}
		options.Progress = newProgress(cmd.ErrOrStderr(), cmd.ErrOrStderr()).handle
		plan, err := runner.Plan(cmd.Context(), s, options)
		if err != nil {
			return explainFailure(cmd, s, err)
		}
		if f.format.isJSON() {
			err = printJSON(cmd, plan)
		} else {
			err = printText(cmd, planText(s, styleFor(cmd.OutOrStdout()), plan))
		}
		if err == nil && plan.Failed() {
			return errReported
		}
		return err
	}
	return cmd
}

func planText(s *snapshot.Snapshot, style report.Style, plan *runner.BuildPlan) string {
	var text strings.Builder
	var found []diag.Diagnostic
	for _, asset := range plan.Assets {
		action := fmt.Sprintf("%-11s", asset.Action)
		if asset.Code != "" {
			action, found = style.Red(action), append(found, asset.Diagnostics...)
		}
		fmt.Fprintf(&text, "%s %s %s: %s", action, asset.ResourceType, style.Bold(report.Printable(asset.Name)), report.Printable(asset.Reason))
		if asset.Window != "" {
			fmt.Fprintf(&text, "; window %s", asset.Window)
		}
		if len(asset.DeferredInputs) > 0 {
			fmt.Fprintf(&text, "; defers %s", report.Printable(strings.Join(asset.DeferredInputs, ", ")))
		}
		for _, warning := range asset.Warnings {
			fmt.Fprintf(&text, "\n%11s %s %s", "", style.Yellow("warning:"), report.Printable(warning))
		}
		text.WriteString("\n")
	}
	return fmt.Sprintf("%s\n%sA build would cover %s and %s.\n",
		&text, diagnosticsText(s, style, found), report.Count(len(plan.Assets), "asset"), report.Count(plan.Tests, "test"))
}
