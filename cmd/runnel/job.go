package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel/alloc"
	spec "runnel/analysis/jobspec"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/runner/engine/all"
	"runnel/runner/job"
	"runnel/runner/outcome"
)

func init() { register(newJobCommand) }

func newJobCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "job PHASE [JOB] [name=value ...]",
		Short: "Run a job's lifecycle, on the targets that are dirty",
		Long: "Run a job's lifecycle, on the targets that are dirty.\n\n" +
			"PHASE is validate, create, build or verify, each of which runs those before it, or truncate or destroy.\n" +
			"JOB is a job in jobs/*.yml, by default main, or a single target.",
		Example: "  runnel job verify\n  runnel job build nightly day=2026-03-01\n" +
			"  runnel job build nightly day:start=2026-03-01 day:end=2026-03-04\n  runnel job destroy --dry-run",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: spec.PhaseWords(),
	}
	projectFlags, format, options := addProjectFlags(cmd), addFormatFlag(cmd), job.Options{Open: all.Open}
	flags, limits := cmd.Flags(), addLimitFlags(cmd)
	flags.BoolVarP(&options.Force, "force", "f", false, "run targets that are clean too")
	flags.BoolVar(&options.DryRun, "dry-run", false, "say what would run, and write nothing")
	flags.BoolVarP(&options.KeepGoing, "keep-going", "k", false, "after a failure, go on with the targets that don't depend on it")
	flags.BoolVar(&options.NoLifecycle, "no-lifecycle", false, "run only the named phase")
	flags.StringSliceVarP(&options.Select, "select", "s", nil, "run only the targets whose name matches one of these `expressions`")
	flags.StringArrayVarP(&options.Labels, "label", "l", nil, "run only the targets with this `name=value`")
	flags.StringSliceVarP(&options.Dirty, "dirty", "d", nil, "take the targets that match these `expressions` for dirty")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		options.Phase = spec.Phase(strings.ToUpper(args[0]))
		if options.Arguments = args[1:]; len(args) > 1 && !strings.Contains(args[1], "=") {
			options.Job, options.Arguments = args[1], args[2:]
		}
		options.Select, options.Threads = strings.Fields(strings.Join(options.Select, " ")), int(projectFlags.threads)
		options.Limits, options.MaxRuntime = limits.byKind(), limits.wholeRun.value
		s, err := projectFlags.load()
		if err != nil {
			return err
		}
		return runJob(cmd, s, options, format.isJSON())
	}
	return cmd
}

func runJob(cmd *cobra.Command, s *snapshot.Snapshot, options job.Options, asJSON bool) error {
	out, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	if asJSON {
		out = stderr
	}
	options.Notice = func(message string) { fmt.Fprintln(stderr, report.PrintableLines(message)) }
	options.Ended = func(result *job.Result) { printJobResult(out, s, result, options.DryRun) }
	alloc.ExpectStreaming()
	ended, err := job.Run(cmd.Context(), s, options)
	if failure, located := errors.AsType[*outcome.Failure](err); located {
		fmt.Fprint(stderr, report.Diagnostics(s, styleFor(stderr), failure.Diagnostics))
	}
	if errors.As(err, &job.UsageError{}) {
		return usageError{err}
	}
	if ended == nil {
		return err
	}
	fmt.Fprintf(out, "\n%s\n", ended.Summary())
	if asJSON {
		err = errors.Join(err, printJSON(cmd, ended))
	}
	if err == nil && ended.Count(outcome.Error) > 0 {
		return errReported
	}
	return err
}

func printJobResult(w io.Writer, s *snapshot.Snapshot, result *job.Result, dryRun bool) {
	style, status, details := styleFor(w), fmt.Sprintf("%-7s", result.Status), []string{}
	switch {
	case result.Status == outcome.Error:
		status = style.Red(status)
	case result.Status == outcome.Success && dryRun:
		status = style.Yellow("dirty  ")
	case result.Status == outcome.Success:
		status = style.Green(status)
	}
	name := result.Name
	for _, parameter := range slices.Sorted(maps.Keys(result.Parameters)) {
		name += " " + parameter + "=" + result.Parameters[parameter]
	}
	if result.Reason != "" {
		details = append(details, result.Reason)
	}
	if result.WroteRows {
		details = append(details, fmt.Sprintf("wrote %d rows", result.Rows))
	}
	fmt.Fprintf(w, "%-8s %s %s: %s\n", result.Phase, status, report.Printable(name), report.Printable(strings.Join(details, "; ")))
	for _, warning := range result.Warnings {
		fmt.Fprintln(w, "  "+style.Yellow("warning:"), report.PrintableLines(warning))
	}
	if result.Message != "" {
		fmt.Fprintln(w, "  "+strings.ReplaceAll(report.PrintableLines(result.Message), "\n", "\n  "))
	}
	fmt.Fprint(w, report.Diagnostics(s, style, result.Diagnostics), report.PrintableLines(result.Output))
}
