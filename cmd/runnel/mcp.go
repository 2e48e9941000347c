package main

import (
	"io"

	"github.com/spf13/cobra"

	"runnel/lsp/mcp"
	"runnel/runner/engine/all"
)

func init() { register(newMCPCommand) }

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve coding agents the Model Context Protocol on stdin and stdout",
		Long:    "Give an agent the project's findings, columns, grain and lineage. No tool opens a database unless a flag allows it.",
		Example: "  runnel mcp\n  runnel mcp --allow-read",
		Args:    cobra.NoArgs,
	}
	flags, config := addProjectFlags(cmd), mcp.Config{Open: all.Open}
	cmd.Flags().BoolVar(&config.AllowRead, "allow-read", false, "add the tools that read the database: show, diff and query")
	cmd.Flags().BoolVar(&config.AllowBuild, "allow-build", false, "add those, and build, which writes to the target that --target names")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if config.AllowBuild && flags.options.Target == "" {
			return usagef("--allow-build needs --target, so that an agent builds only where you mean it to")
		}
		if config.Root, config.Options, err = flags.locate(); err != nil {
			return err
		}
		config.Version = versionName()
		return mcp.Serve(cmd.Context(), io.NopCloser(cmd.InOrStdin()), keptOpen{cmd.OutOrStdout()}, config)
	}
	return cmd
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }
