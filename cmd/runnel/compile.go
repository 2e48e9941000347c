package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"runnel/analysis/artifact"
	"runnel/analysis/report"
	"runnel/incremental/output"
)

func init() { register(newCompileCommand) }

type compileCommand struct {
	*projectFlags
	selected                      *selectionFlags
	format                        *choice
	artifacts                     *artifactsFlag
	inline                        string
	skipLineage, warnError, stats bool
}

func newCompileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compile",
		Short: "Write manifest.json and the compiled SQL, with no warehouse",
		Example: `  runnel compile
  runnel compile -s +loans --skip-lineage
  runnel compile --stats
  runnel compile --inline "select * from {{ ref('loans') }}"`,
		Args: onlyFlags,
	}
	c := &compileCommand{projectFlags: addProjectFlags(cmd), format: addFormatFlag(cmd), artifacts: addArtifactsFlag(cmd)}
	c.selected = addSelectionFlags(c.projectFlags)
	addWarnErrorFlag(cmd, &c.warnError)
	cmd.Flags().StringVar(&c.inline, "inline", "", "print the SQL of this `template`, which may use refs, and write nothing")
	cmd.Flags().VarPF(c.format, "output", "", "dbt's name of --format").Hidden = true
	cmd.Flags().BoolVar(&c.skipLineage, "skip-lineage", false, "leave column lineage out of the manifest")
	cmd.Flags().BoolVar(&c.stats, "stats", false, "show each phase's time and count, and why models are not resolved")
	cmd.RunE = func(*cobra.Command, []string) error { return c.run() }
	return cmd
}

// compileResult is the JSON of `runnel compile`.
type compileResult struct {
	Diagnostics []report.Finding `json:"diagnostics"`
	Summary     report.Summary   `json:"summary"`
	Manifest    string           `json:"manifest"`
	Compiled    int              `json:"compiled"`
	Stats       *report.Stats    `json:"stats,omitzero"`
}

func (c *compileCommand) run() error {
	s, err := c.load()
	if err != nil {
		return err
	}
	if c.inline != "" {
		return c.printInline(s)
	}
	check, nodes, err := checkSelected(s, c.selected)
	if err != nil {
		return err
	}
	if !c.selected.narrows() {
		nodes = s.Nodes()
	}
	folder, err := output.Open(s)
	if err != nil {
		return err
	}
	defer folder.Close()
	done, err := folder.Compile(c.cmd.Context(), s, nodes, artifact.Options{RunnelVersion: versionName(), SkipLineage: c.skipLineage})
	if err != nil {
		return fmt.Errorf("writing to %s: %w", folder.Path, err)
	}
	if err := c.artifacts.writeManifest(s, folder.SQLOf(done.Compiled)); err != nil {
		return err
	}
	if done.Gaps > 0 {
		warnf(c.cmd, "values that only the warehouse knows are written as placeholders in %s", report.Count(done.Gaps, "compiled file"))
	}
	result := compileResult{check.Findings(), check.Summary, filepath.ToSlash(filepath.Join(folder.Path, output.ManifestFile)), len(done.Files), nil}
	if c.stats {
		result.Stats = report.NewStats(s, nodes, slices.Concat(s.Stats, done.Phases))
	}
	if c.format.isJSON() {
		err = printJSON(c.cmd, result)
	} else {
		err = printText(c.cmd, check.Text(styleFor(c.cmd.OutOrStdout()))+report.Loaded(nodes)+
			fmt.Sprintf("Wrote %s and %s.\n", report.Printable(result.Manifest), report.Count(result.Compiled, "compiled file"))+result.Stats.Text())
	}
	if err == nil && check.Failed(c.warnError) {
		return errReported
	}
	return err
}
