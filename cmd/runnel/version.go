package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set for a release, with -ldflags "-X main.version=...".
var version string

func init() { register(newVersionCommand) }

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print Runnel's version",
		Example: "  runnel version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "runnel", versionName())
			return err
		},
	}
}

func versionName() string {
	if build, found := debug.ReadBuildInfo(); found && version == "" {
		return build.Main.Version
	}
	return version
}
