package main

import (
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/artifact"
	"runnel/analysis/report"
)

func init() { register(newListCommand) }

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ls",
		Aliases: []string{"list"},
		Short:   "List the selected nodes",
		Example: `  runnel ls -s +member_activity --resource-type model
  runnel ls -s column:raw_loans.fine_cents+
  runnel ls -s tag:reporting --json`,
		Args: onlyFlags,
	}
	flags := addProjectFlags(cmd)
	selected, format := addSelectionFlags(flags), addFormatFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := flags.load()
		if err != nil {
			return err
		}
		if len(selected.kinds) == 0 {
			selected.kinds = []string{"default"}
		}
		nodes, err := selected.nodes(s)
		if err != nil {
			return err
		}
		warnOfErrors(cmd, s)
		if format.isJSON() {
			return printJSON(cmd, map[string]any{"nodes": artifact.Vertices(s, nodes)})
		}
		var names strings.Builder
		for _, node := range nodes {
			names.WriteString(report.Printable(node.DisplayName()) + "\n")
		}
		return printText(cmd, names.String())
	}
	return cmd
}
