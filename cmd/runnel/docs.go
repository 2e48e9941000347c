package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/report"
	"runnel/analysis/site"
	"runnel/analysis/snapshot"
	"runnel/incremental/output"
)

func init() { register(newDocsCommand) }

// siteDir is where the site goes in the project's output folder, unless the user names a folder.
const siteDir = "site"

// siteFlags say what a site shows.
type siteFlags struct {
	*projectFlags
	selected *selectionFlags
}

func addSiteFlags(cmd *cobra.Command) *siteFlags {
	f := &siteFlags{projectFlags: addProjectFlags(cmd)}
	f.selected = addSelectionFlags(f.projectFlags)
	f.options.ForPublishing = true
	cmd.Flags().StringSliceVar(&f.options.PublicEnv, "public-env", nil, "`names` of environment variables that the project may read, and so publish")
	return f
}

func (f *siteFlags) build(s *snapshot.Snapshot) (site.Files, error) {
	nodes, err := f.selected.nodesOrAll(s)
	if err != nil {
		return nil, err
	}
	warnOfErrors(f.cmd, s)
	if names := site.WithheldVariables(s); len(names) > 0 {
		warnf(f.cmd, "to publish no value of %s, the site is made as if they were not set; --public-env lets one through", strings.Join(names, ", "))
	}
	return site.Build(f.cmd.Context(), s, nodes)
}

func newDocsCommand() *cobra.Command {
	cmd := newDocsGenerateCommand()
	cmd.Use, cmd.Short = "docs", "Write the project's documentation as a static site, with no warehouse"
	cmd.Long = `Write a site with a page for each model, a search, and the column explorer. It opens from disk or from any web server.
The project is read without the values of environment variables, so that none is published.`
	cmd.Example = `  runnel docs
  runnel docs --out public
  runnel docs serve`
	cmd.AddCommand(newDocsGenerateCommand(), newDocsServeCommand())
	return cmd
}

func newDocsGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "generate", Short: "The same as `runnel docs`", Args: onlyFlags}
	f := addSiteFlags(cmd)
	out := cmd.Flags().String("out", "", "`folder` to write the site in (default: "+siteDir+" in the output folder)")
	_ = cmd.MarkFlagDirname("out")
	// dbt's flags for what is never needed here.
	for _, name := range []string{"no-compile", "empty-catalog"} {
		cmd.Flags().Bool(name, false, "")
		_ = cmd.Flags().MarkHidden(name)
	}
	cmd.RunE = func(*cobra.Command, []string) error { return f.write(*out) }
	return cmd
}

func (f *siteFlags) write(out string) error {
	s, err := f.load()
	if err != nil {
		return err
	}
	files, err := f.build(s)
	if err != nil {
		return err
	}
	folder, dir, err := openSiteFolder(s, out)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.WriteSite(dir, files); err != nil {
		return fmt.Errorf("writing to %s: %w", folder.Path, err)
	}
	return printText(f.cmd, "Wrote "+report.Printable(filepath.ToSlash(filepath.Join(folder.Path, dir, site.IndexFile)))+".\n")
}

// openSiteFolder also gives the site's place in the folder.
func openSiteFolder(s *snapshot.Snapshot, out string) (*output.Folder, string, error) {
	if out != "" {
		folder, err := output.OpenAt(out)
		return folder, ".", err
	}
	folder, err := output.Open(s)
	return folder, siteDir, err
}
