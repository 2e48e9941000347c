package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/outcome"
	"runnel/runner/preview"
)

// These are dbt's commands that each do a part of what build does.
func init() {
	register(newRunCommand)
	register(newSeedCommand)
	register(newSnapshotCommand)
	register(newSourceCommand)
	register(newCloneCommand)
}

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run",
		Short:   "Build the models alone, with no tests",
		Example: "  runnel run\n  runnel run -s loans+ --full-refresh\n  runnel run -s state:modified+ --defer --state prod-artifacts",
	}
	cmd.RunE = addBuildFlags(cmd).executing(runner.RunCommand)
	return cmd
}

// seedSample is how many rows of each seed --show prints.
const seedSample = 10

func newSeedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "seed", Short: "Load the seeds alone", Example: "  runnel seed\n  runnel seed -s raw_loans --full-refresh"}
	f := addRunFlags(cmd)
	f.addFullRefreshFlag()
	show := cmd.Flags().Bool("show", false, "print the first rows of each seed")
	cmd.RunE = func(*cobra.Command, []string) error {
		return f.execute(func(ctx context.Context, s *snapshot.Snapshot, options runner.Options) (*outcome.Report, error) {
			ended, err := runner.Execute(ctx, s, runner.SeedCommand, options)
			if err == nil && *show {
				err = f.showSeeds(ctx, s, options, ended)
			}
			return ended, err
		})
	}
	return cmd
}

func (f *runFlags) showSeeds(ctx context.Context, s *snapshot.Snapshot, options runner.Options, ended *outcome.Report) error {
	for _, result := range ended.Results {
		if result.Fingerprint == "" {
			continue
		}
		table, err := preview.Show(ctx, s, options.Open, preview.Request{Node: result.Node, Limit: seedSample})
		if err != nil {
			return err
		}
		fmt.Fprintf(f.lines(), "\n%s\n", report.Printable(result.Name))
		if err := report.Table(f.lines(), table.Columns, table.Rows); err != nil {
			return err
		}
	}
	return nil
}

func newSnapshotCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "snapshot", Short: "Run the snapshots alone", Example: "  runnel snapshot"}
	f := addRunFlags(cmd)
	f.addEmptyFlag()
	cmd.RunE = f.executing(runner.SnapshotCommand)
	return cmd
}

func newSourceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "freshness",
		Aliases: []string{"snapshot-freshness"},
		Short:   "Check how recent the sources are",
		Example: "  runnel source freshness\n  runnel source freshness -s source:desk",
	}
	cmd.RunE = addRunFlags(cmd).executing(runner.FreshnessCommand)
	source := &cobra.Command{
		Use: "source", Short: "Check how recent the sources are, with `source freshness`", Example: "  runnel source freshness",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("the command is `runnel source freshness`") },
	}
	source.AddCommand(cmd)
	return source
}

func newCloneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "clone",
		Short:   "Fill this target with views of another's tables",
		Long:    "Give each selected node that has no table here a view of its table in another target.",
		Example: "  runnel clone --defer-to prod\n  runnel clone --state prod-artifacts -s +loans --full-refresh",
	}
	f := addRunFlags(cmd)
	f.addFullRefreshFlag()
	f.deferral.required = true
	cmd.RunE = f.executing(runner.CloneCommand)
	return cmd
}
