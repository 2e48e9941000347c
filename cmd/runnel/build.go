package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/attempt"
	"runnel/runner/engine/all"
	"runnel/runner/outcome"
)

func init() {
	register(newBuildCommand)
	register(newTestCommand)
}

// runFlags are the flags of the commands that connect to build or test, and of plan.
type runFlags struct {
	*projectFlags
	format    *choice
	deferral  *deferralFlags
	artifacts *artifactsFlag
	// selected, limits and cursors are nil for a command that has no use for them.
	selected *selectionFlags
	limits   *limitFlags
	cursors  *cursorFlags
	options  runner.Options
	// keepsStdout sends the lines of results to stderr.
	keepsStdout bool
}

// addConnectFlags adds what any command that may write needs.
func addConnectFlags(cmd *cobra.Command) *runFlags {
	f := &runFlags{projectFlags: addProjectFlags(cmd), format: addFormatFlag(cmd)}
	f.deferral, f.artifacts = addDeferralFlags(f.projectFlags), addArtifactsFlag(cmd)
	f.addVariableFlag("warn-error", "bool", "fail on the warnings of tests and templates, and on an empty selection")
	f.addVariableFlag("warn-error-options", "YAML", "which warnings fail the run, such as '{error: all}'")
	return f
}

func addRunFlags(cmd *cobra.Command) *runFlags {
	f := addConnectFlags(cmd)
	f.selected, f.limits = addSelectionFlags(f.projectFlags), addLimitFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.options.Committed, "committed", false, "use the files as git's HEAD has them")
	flags.BoolVarP(&f.options.FailFast, "fail-fast", "x", false, "after a failure, cancel all other work")
	flags.Bool("no-fail-fast", false, "after a failure, skip what depends on it and finish the rest (the default)")
	cmd.MarkFlagsMutuallyExclusive("fail-fast", "no-fail-fast")
	f.addHandoffFlags()
	return f
}

// addBuildFlags gives plan all that build has, so that any build can be planned.
func addBuildFlags(cmd *cobra.Command) *runFlags {
	f := addRunFlags(cmd)
	f.addFullRefreshFlag()
	f.addEmptyFlag()
	flags := cmd.Flags()
	flags.BoolVar(&f.options.OnlyStale, "stale", false, "keep only the assets that were built and are now out of date")
	flags.BoolVar(&f.options.NoStale, "no-stale", false, "leave out the assets that were built and are now out of date")
	cmd.MarkFlagsMutuallyExclusive("stale", "no-stale")
	f.cursors = addCursorFlags(cmd)
	return f
}

func (f *runFlags) addFullRefreshFlag() {
	f.cmd.Flags().BoolVarP(&f.options.FullRefresh, "full-refresh", "f", false, "build from nothing what would be added to or kept")
}

func (f *runFlags) addEmptyFlag() {
	f.addSwitch(&f.options.Empty, "empty", "read every input with no rows, to try the SQL at little cost")
}

// withTestFlags adds the flags of the commands that run tests.
func (f *runFlags) withTestFlags() *runFlags {
	f.cmd.Flags().BoolVar(&f.options.Freshness, "freshness", false, "also check how recent the selected sources are")
	f.addVariableFlag("store-failures", "bool", "keep the failing rows of each test in a table")
	return f
}

// prepare loads the project and fills in the options.
func (f *runFlags) prepare() (s *snapshot.Snapshot, options runner.Options, err error) {
	if f.options.Committed {
		s, err = f.loadRevision("HEAD")
	} else {
		s, err = f.loadGraph()
	}
	if err != nil {
		return nil, options, err
	}
	options = f.options
	// A tag, or whether a node is enabled, may rest on the clock, so the selection needs this run's settings too.
	invocation, err := attempt.NewInvocation(f.cmd.Context(), s, f.command(), options.FullRefresh)
	if err != nil {
		return nil, options, err
	}
	s = invocation.Snapshot
	options.Open, options.Threads = all.Open, int(f.threads)
	options.Arguments = givenArguments(f.cmd, s.Project)
	if options.Defer, err = f.deferral.baseline(s); err != nil {
		return nil, options, err
	}
	if f.selected != nil {
		if err := f.fillSelection(s, &options); err != nil {
			return nil, options, err
		}
	}
	narrowToRetry(f.cmd.Context(), s, &options)
	return f.analyzeWhatRuns(s, options)
}

func (f *runFlags) fillSelection(s *snapshot.Snapshot, options *runner.Options) (err error) {
	f.addSelection(s, &options.Dbt)
	options.Limits, options.MaxRuntime = f.limits.byKind(), f.limits.wholeRun.value
	if options.Nodes, err = f.selected.nodes(s); err == nil && f.cursors != nil {
		options.Cursor, err = f.cursors.checked(options.Nodes)
	}
	return err
}

// analyzeWhatRuns gives the snapshot and the options anew, with the selected nodes and the run hooks analysed.
func (f *runFlags) analyzeWhatRuns(graph *snapshot.Snapshot, options runner.Options) (*snapshot.Snapshot, runner.Options, error) {
	wanted := slices.Clone(options.Nodes)
	for node := range graph.All() {
		if node.Kind == project.Operation {
			wanted = append(wanted, node)
		}
	}
	s, err := f.withColumns(graph, wanted...)
	for i, node := range options.Nodes {
		options.Nodes[i] = s.Node(node.ID)
	}
	return s, options, err
}

// command is what templates are told is running. A plan says what a build would do.
func (f *runFlags) command() string {
	if f.cmd.Name() == "plan" {
		return "build"
	}
	return f.cmd.Name()
}

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Build and test models, seeds, snapshots and sources",
		Long: `Build and test the selected assets, or the whole project, in graph order and in parallel.
A table is published only when its tests pass. A build that fails leaves the old rows.`,
		Example: `  runnel build
  runnel build -s +member_activity
  runnel build --stale
  runnel build --start-cursor 2026-01-01 --end-cursor 2026-01-31`,
	}
	cmd.RunE = addBuildFlags(cmd).withTestFlags().executing(runner.BuildCommand)
	return cmd
}

func newTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "test",
		Short:   "Run the tests alone, on what is built",
		Example: "  runnel test -s loans\n  runnel test -s source:desk --freshness",
	}
	cmd.RunE = addRunFlags(cmd).withTestFlags().executing(runner.TestCommand)
	return cmd
}

// executing gives the RunE of one of the runner's commands.
func (f *runFlags) executing(command string) func(*cobra.Command, []string) error {
	return func(*cobra.Command, []string) error {
		return f.execute(func(ctx context.Context, s *snapshot.Snapshot, options runner.Options) (*outcome.Report, error) {
			return runner.Execute(ctx, s, command, options)
		})
	}
}

// lines is where the results go as they come.
func (f *runFlags) lines() io.Writer {
	if f.format.isJSON() || f.keepsStdout {
		return f.cmd.ErrOrStderr()
	}
	return f.cmd.OutOrStdout()
}

func (f *runFlags) execute(run func(context.Context, *snapshot.Snapshot, runner.Options) (*outcome.Report, error)) error {
	s, options, err := f.prepare()
	if err != nil {
		return err
	}
	artifacts, err := f.artifacts.open(s)
	if err != nil {
		return err
	}
	if artifacts != nil {
		defer artifacts.Close()
	}
	lines := f.lines()
	shown := newProgress(lines, f.cmd.ErrOrStderr())
	options.Progress = shown.handle
	ended, err := run(f.cmd.Context(), s, options)
	shown.clearBar()
	if err != nil {
		return explainFailure(f.cmd, s, err)
	}
	fmt.Fprint(lines, closingText(s, styleFor(lines), ended))
	if f.format.isJSON() {
		err = printJSON(f.cmd, ended)
	}
	if artifacts != nil {
		err = cmp.Or(err, runner.WriteDbtArtifacts(artifacts, ended, options))
	}
	if ended.Failed() {
		return cmp.Or(err, errReported)
	}
	return err
}

func closingText(s *snapshot.Snapshot, style report.Style, ended *outcome.Report) string {
	if len(ended.Results) == 0 {
		return "Nothing to do.\n" + ended.Summary.String() + "\n"
	}
	var found []diag.Diagnostic
	for _, result := range ended.Results {
		found = append(found, result.Diagnostics...)
	}
	paint := style.Green
	if ended.Failed() {
		paint = style.Red
	}
	return "\n" + diagnosticsText(s, style, found) + paint(ended.Summary.String()) + "\n"
}

// diagnosticsText leaves out what has no place in a file, such as an error in an inline query.
func diagnosticsText(s *snapshot.Snapshot, style report.Style, found []diag.Diagnostic) string {
	return report.Diagnostics(s, style, slices.DeleteFunc(slices.Clone(found), func(d diag.Diagnostic) bool { return s.File(d.File) == nil }))
}
