package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/diag"
	"runnel/analysis/diag/pages"
)

func init() { register(newExplainCommand) }

func newExplainCommand() *cobra.Command {
	var codes []string
	for _, page := range pages.All() {
		codes = append(codes, page.Code)
	}
	return &cobra.Command{
		Use:               "explain [CODE]",
		Short:             "Explain a diagnostic's code, or list them all",
		Example:           "  runnel explain unknown-column\n  runnel explain P011",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(codes, cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				var index strings.Builder
				for _, page := range pages.All() {
					fmt.Fprintf(&index, "%-20s %s\n", page.Code, page.Summary)
				}
				return printText(cmd, index.String())
			}
			page, found := pages.Find(args[0])
			if !found {
				return usagef("unknown code '%s'%s\n`runnel explain` lists the codes.", args[0], diag.DidYouMean(args[0], slices.Values(codes)))
			}
			return printText(cmd, styleFor(cmd.OutOrStdout()).Bold(page.Code)+"\n\n"+page.Text+"\n")
		},
	}
}
