// Runnel is a language server, checker and runner for SQL transformation projects.
//
// This package turns flags into calls and results into text. Each command has a file, which registers it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// errReported ends a command with status 1 when its output has already said what failed.
var errReported = errors.New("failed")

// usageError ends a command with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

var commands []func() *cobra.Command

// register adds a command to the root. A command's file calls it from init.
func register(newCommand func() *cobra.Command) { commands = append(commands, newCommand) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C lets a command clean up, and the second ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	root := newRootCommand()
	root.SetArgs(spreadLists(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever cobra refuses before a command starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailed
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	printFailure(cmd, args, err)
	if !started {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	if !started || errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "runnel",
		Short: "Check, trace and build dbt, SQLBuild and Olytix projects",
		Long: `Runnel checks, traces and builds dbt, SQLBuild and Olytix projects, and serves them to editors.

Exit status is 0 when all is well, 1 when errors were found or something failed,
and 2 for wrong usage or when there is no project.`,
		Example: `  runnel init library && cd library
  runnel check
  runnel build -s +member_activity
  runnel lineage member_activity.total_fines`,
		Version:       versionName(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("runnel {{.Version}}\n")
	root.PersistentFlags().String(projectDirFlag, "", "project `folder` (default: the nearest at or above the working folder)")
	_ = root.MarkPersistentFlagDirname(projectDirFlag)
	addIgnoredFlags(root.PersistentFlags())
	root.SetGlobalNormalizationFunc(normalizeFlag)
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}
