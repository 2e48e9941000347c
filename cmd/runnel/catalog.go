package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/reader/catalog"
	"runnel/analysis/report"
	"runnel/runner/engine/all"
	"runnel/runner/survey"
)

func init() { register(newCatalogCommand) }

func newCatalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "catalog",
		Short: "Save the sources' real columns, for analysis with no warehouse",
		Long: "Ask the warehouse for the columns of the sources and of hard-coded tables, and write them to " + catalog.FileName + ",\n" +
			"a file to commit. Where Runnel has no driver, it asks through dbt.",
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
		found, err := survey.Save(cmd.Context(), s, all.Open, nodes, func(message string) { warnf(cmd, "%s", message) })
		if err != nil {
			return err
		}
		warnOfGaps(cmd, found)
		if format.isJSON() {
			err = printJSON(cmd, found)
		} else {
			err = printText(cmd, catalogText(found))
		}
		if len(found.With(survey.Failed)) > 0 {
			return cmp.Or(err, errReported)
		}
		return err
	}
	return cmd
}

// warnOfGaps names the tables that keep their old entries. Those that failed alike share a warning.
func warnOfGaps(cmd *cobra.Command, found *survey.Report) {
	for _, entry := range found.With(survey.Missing) {
		warnf(cmd, "the table %s does not exist in this target", entry.Name)
	}
	failed := found.With(survey.Failed)
	var names []string
	for i, entry := range failed {
		if names = append(names, entry.Name); i+1 == len(failed) || failed[i+1].Error != entry.Error {
			warnf(cmd, "what was saved of %s is kept, because asking failed: %s", strings.Join(names, ", "), entry.Error)
			names = nil
		}
	}
}

func catalogText(found *survey.Report) string {
	var text strings.Builder
	for _, entry := range found.With(survey.Added) {
		fmt.Fprintf(&text, "added    %s: %s\n", entry.Name, report.Count(entry.Columns, "column"))
	}
	for _, entry := range found.With(survey.Changed) {
		fmt.Fprintf(&text, "changed  %s: %s\n", entry.Name, strings.Join(entry.Changes, ", "))
	}
	return report.PrintableLines(text.String()+found.Summary()) + "\n"
}
