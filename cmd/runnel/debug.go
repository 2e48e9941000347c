package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/report"
	"runnel/runner"
	"runnel/runner/engine/all"
)

func init() { register(newDebugCommand) }

func newDebugCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "debug",
		Short:   "Say which project, profile, dialect and engine were chosen and why, and try the connection",
		Example: "  runnel debug\n  runnel debug --target prod --json",
		Args:    cobra.NoArgs,
	}
	flags, format := addProjectFlags(cmd), addFormatFlag(cmd)
	cmd.Flags().Bool("connection", false, ignoredUsage)
	cmd.Flag("connection").Hidden = true
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := flags.loadGraph()
		if err != nil {
			return err
		}
		setup := runner.DescribeSetup(cmd.Context(), s, all.Open)
		if format.isJSON() {
			err = printJSON(cmd, setup)
		} else {
			err = printText(cmd, setupText(styleFor(cmd.OutOrStdout()), setup))
		}
		if err == nil && !setup.OK {
			return errReported
		}
		return err
	}
	return cmd
}

func setupText(style report.Style, setup *runner.Setup) string {
	var text strings.Builder
	for _, choice := range setup.Choices {
		paint := style.Bold
		if choice.Failed {
			paint = style.Red
		}
		fmt.Fprintf(&text, "%-11s %s", choice.Topic, paint(report.Printable(choice.Value)))
		if choice.Because != "" {
			text.WriteString(" (" + report.PrintableLines(choice.Because) + ")")
		}
		text.WriteString("\n")
	}
	return text.String()
}
