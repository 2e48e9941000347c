package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"runnel/analysis/reader/catalog"
	"runnel/analysis/report"
	"runnel/runner"
	"runnel/runner/engine/all"
)

func init() { register(newCatalogCommand) }

func newCatalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "catalog",
		Short:   "Save the sources' real columns, for analysis with no warehouse",
		Long:    "Ask the warehouse for the columns of the sources, and write them to " + catalog.FileName + ", a file to commit.",
		Example: "  runnel catalog\n  runnel catalog -s source:desk --target prod",
		Args:    cobra.NoArgs,
	}
	flags, format := addProjectFlags(cmd), addFormatFlag(cmd)
	selected := addSelectionFlags(flags)
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := flags.load()
		if err != nil {
			return err
		}
		nodes, err := selected.nodes(s)
		if err != nil {
			return err
		}
		entries, err := runner.SaveCatalog(cmd.Context(), s, runner.Options{Open: all.Open, Nodes: nodes})
		if err != nil {
			return err
		}
		found := len(entries)
		for _, entry := range entries {
			if entry.Columns == 0 {
				found--
				warnf(cmd, "the source table %s does not exist in this target", entry.Name)
			}
		}
		if format.isJSON() {
			return printJSON(cmd, map[string]any{"file": catalog.FileName, "sources": entries})
		}
		return printText(cmd, fmt.Sprintf("Wrote the columns of %s to %s.\n", report.Count(found, "source table"), catalog.FileName))
	}
	return cmd
}
