package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"runnel/analysis/artifact"
	"runnel/analysis/report"
	"runnel/incremental/output"
)

func init() { register(newParseCommand) }

func newParseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse",
		Short: "Read the project and write manifest.json, with no warehouse",
		Long: `Read the project and write its manifest. As in dbt, the SQL itself is not judged:
only errors in settings, templates and references fail the command. To check all, use check.`,
		Example: "  runnel parse\n  runnel parse --target prod --dbt-artifacts prod-artifacts",
		Args:    cobra.NoArgs,
	}
	flags, format := addProjectFlags(cmd), addFormatFlag(cmd)
	artifacts := addArtifactsFlag(cmd)
	var warnError bool
	addWarnErrorFlag(cmd, &warnError)
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := flags.load()
		if err != nil {
			return err
		}
		folder, err := output.Open(s)
		if err != nil {
			return err
		}
		defer folder.Close()
		if err := folder.WriteManifest(s, s.Nodes(), artifact.Options{RunnelVersion: versionName()}); err != nil {
			return fmt.Errorf("writing to %s: %w", folder.Path, err)
		}
		if err := artifacts.writeManifest(s, nil); err != nil {
			return err
		}
		check, manifest := report.CheckStructure(s), filepath.ToSlash(filepath.Join(folder.Path, output.ManifestFile))
		if format.isJSON() {
			err = printJSON(cmd, compileResult{Diagnostics: check.Findings(), Summary: check.Summary, Manifest: manifest})
		} else {
			err = printText(cmd, check.Text(styleFor(cmd.OutOrStdout()))+"Wrote "+report.Printable(manifest)+".\n")
		}
		if err == nil && check.Failed(warnError) {
			return errReported
		}
		return err
	}
	return cmd
}
