package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/report"
	"runnel/runner/deps"
)

func init() { register(newDepsCommand) }

func newDepsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "deps",
		Short:   "Install the project's packages",
		Long:    "Install the packages in packages.yml or dependencies.yml, at the versions in package-lock.yml if it was made for that list.",
		Example: "  runnel deps\n  runnel deps --upgrade",
		Args:    cobra.NoArgs,
	}
	flags, format := addProjectFlags(cmd), addFormatFlag(cmd)
	upgrade := cmd.Flags().Bool("upgrade", false, "take the newest versions allowed, and write the lock anew")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := flags.loadGraph()
		if err != nil {
			return err
		}
		installed, err := deps.Install(cmd.Context(), s.Root, s.Project, *upgrade)
		switch {
		case err != nil:
			return fmt.Errorf("nothing was installed: %w", err)
		case format.isJSON():
			return printJSON(cmd, map[string]any{"packages": append([]*deps.Package{}, installed...)})
		case len(installed) == 0:
			return printText(cmd, "The project lists no packages.\n")
		}
		var lines strings.Builder
		for _, pkg := range installed {
			fmt.Fprintln(&lines, report.Printable(strings.TrimSpace(fmt.Sprintf("Installed %s from %s %s", pkg.Name, pkg.Address, pkg.Version))))
		}
		return printText(cmd, lines.String())
	}
	return cmd
}
