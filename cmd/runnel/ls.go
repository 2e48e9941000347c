package main

import (
	"github.com/spf13/cobra"

	"runnel/analysis/artifact"
)

func init() { register(newListCommand) }

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ls",
		Aliases: []string{"list"},
		Short:   "List the selected nodes",
		Example: `  runnel ls -s +member_activity --resource-type model
  runnel ls -s column:raw_loans.fine_cents+
  runnel ls -s tag:reporting --json
  runnel ls -s state:modified+ --base origin/main --output path`,
		Args: onlyFlags,
	}
	flags := addProjectFlags(cmd)
	selected, format := addSelectionFlags(flags), addFormatFlag(cmd)
	output := addChoiceFlag(cmd, "output", "what to print of each node, as in dbt", listOutputs...)
	keys := cmd.Flags().StringArray("output-keys", nil, "the `fields` of dbt's manifest that --output json prints")
	cmd.MarkFlagsMutuallyExclusive("output", "json")
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := flags.loadGraph()
		if err != nil {
			return err
		}
		if len(selected.kinds) == 0 {
			selected.kinds = []string{"default"}
			if cmd.Flags().Changed("models") {
				selected.kinds = []string{"model"}
			}
		}
		nodes, err := selected.nodes(s)
		if err != nil {
			return err
		}
		warnOfErrors(cmd, s)
		if format.isJSON() {
			return printJSON(cmd, map[string]any{"nodes": artifact.Vertices(s, nodes)})
		}
		return printList(cmd, s, nodes, output.value, *keys)
	}
	return cmd
}
