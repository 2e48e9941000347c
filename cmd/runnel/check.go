package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"runnel/analysis/compare"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

const (
	formatSARIF    = "sarif"
	formatGitHub   = "github"
	formatMarkdown = "markdown"
)

func init() { register(newCheckCommand) }

type checkCommand struct {
	*projectFlags
	selected         *selectionFlags
	format           *choice
	warnError, watch bool
	newOnly          bool
}

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Report the editor's diagnostics, with no editor and no warehouse",
		Example: `  runnel check
  runnel check -s loans+ --warn-error
  runnel check --format sarif > runnel.sarif
  runnel check --base HEAD --format markdown
  runnel check --base HEAD --new-only --warn-error`,
		Args: onlyFlags,
	}
	c := &checkCommand{projectFlags: addProjectFlags(cmd), format: addFormatFlag(cmd, formatSARIF, formatGitHub, formatMarkdown)}
	c.selected = addSelectionFlags(c.projectFlags)
	addWarnErrorFlag(cmd, &c.warnError)
	cmd.Flags().BoolVar(&c.watch, "watch", false, "check again whenever a file changes, until Ctrl-C")
	cmd.Flag(baseFlag).Usage = "also report the columns that changed since this git `revision`, which the state: methods compare with"
	cmd.Flags().BoolVar(&c.newOnly, "new-only", false, "with --base, report and fail on only the findings that the revision lacks")
	cmd.RunE = func(*cobra.Command, []string) error { return c.run() }
	return cmd
}

func addWarnErrorFlag(cmd *cobra.Command, warnError *bool) {
	cmd.Flags().BoolVar(warnError, "warn-error", false, "fail on warnings too")
}

func (c *checkCommand) run() (err error) {
	if c.newOnly && c.baseRef == "" {
		return usagef("--new-only needs --base, to know what is old")
	}
	if c.cmd.Flags().Changed(baseFlag) && c.baseRef == "" {
		return usagef("--base takes a git revision")
	}
	var s *snapshot.Snapshot
	if !c.watch {
		s, err = c.load()
	}
	if err == nil && c.baseRef != "" {
		_, err = c.loadBase()
	}
	if err != nil {
		return err
	}
	if c.watch {
		return c.watchProject()
	}
	return c.report(s)
}

func (c *checkCommand) report(s *snapshot.Snapshot) error {
	check, _, err := checkSelected(s, c.selected)
	if err != nil {
		return err
	}
	if c.newOnly {
		check = check.Since(c.base)
	}
	if err := c.print(check); err != nil {
		return err
	}
	if check.Failed(c.warnError) {
		return errReported
	}
	return nil
}

// checkSelected gives the findings about the selection, and its nodes.
// With none it gives all findings, whatever the default selector is, and lists no node.
func checkSelected(s *snapshot.Snapshot, selected *selectionFlags) (*report.Check, []*snapshot.Node, error) {
	if !selected.narrows() {
		return report.CheckAll(s), nil, nil
	}
	nodes, err := selected.nodes(s)
	return report.CheckNodes(s, nodes), nodes, err
}

func (c *checkCommand) print(check *report.Check) error {
	var changes []compare.Node
	var changesText string
	if c.base != nil && c.format.value != formatSARIF {
		changes = compare.Snapshots(c.cmd.Context(), c.base, check.Snapshot)
		changesText = report.Changes(c.baseRef, changes) + "\n"
	}
	switch c.format.value {
	case formatJSON:
		return printJSON(c.cmd, struct {
			Diagnostics []report.Finding        `json:"diagnostics"`
			Summary     report.Summary          `json:"summary"`
			Changes     []compare.Node          `json:"changes,omitzero"`
			Inferred    *report.InferredDialect `json:"inferred_dialect,omitzero"`
		}{check.Findings(), check.Summary, changes, check.InferredDialect()})
	case formatSARIF:
		return printJSON(c.cmd, check.SARIF(dirInRepository(check.Snapshot.Root), versionName()))
	case formatGitHub:
		return printText(c.cmd, changesText+check.GitHub(dirInRepository(check.Snapshot.Root)))
	case formatMarkdown:
		return printText(c.cmd, check.Markdown(changesText, c.base))
	}
	return printText(c.cmd, changesText+check.Text(styleFor(c.cmd.OutOrStdout())))
}

// dirInRepository is the project's folder as code hosts name it: from the top of its checkout.
func dirInRepository(root string) string {
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			relative, _ := filepath.Rel(dir, root)
			return filepath.ToSlash(relative)
		}
	}
	return "."
}

const clearScreen = "\x1b[H\x1b[2J"

// watchProject reports each time the project settles. Only Ctrl-C ends it, which is no failure.
func (c *checkCommand) watchProject() error {
	root, options, err := c.locate()
	if err != nil {
		return err
	}
	ctx, changed := c.cmd.Context(), make(chan struct{}, 1)
	workspace := incremental.Open(root, options, func(update incremental.Update) {
		for _, notice := range update.Notices {
			warnf(c.cmd, "%s", notice)
		}
		if update.Settled && len(changed) == 0 {
			changed <- struct{}{}
		}
	})
	defer workspace.Stop()
	var shown *snapshot.Snapshot
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		}
		if s, err := workspace.Snapshot(ctx); err == nil && s != shown {
			shown = s
			c.redraw(s)
		}
	}
}

func (c *checkCommand) redraw(s *snapshot.Snapshot) {
	if stdout := c.cmd.OutOrStdout(); c.format.value == formatText && styleFor(stdout).Color {
		fmt.Fprint(stdout, clearScreen)
	}
	err := applyDefaults(c.cmd, s.Project)
	if err == nil {
		err = c.report(s)
	}
	if err != nil && !errors.Is(err, errReported) {
		warnf(c.cmd, "%v", err)
	}
	fmt.Fprintln(c.cmd.ErrOrStderr(), "Watching for changes. Press Ctrl-C to stop.")
}

// warnOfErrors is for commands that answer from a broken project as well as they can.
func warnOfErrors(cmd *cobra.Command, s *snapshot.Snapshot) {
	if report.CheckAll(s).Summary.Errors > 0 {
		warnf(cmd, "the project has errors, so this may be incomplete; see `runnel check`")
	}
}
