package main

import (
	"github.com/spf13/cobra"
)

func init() { register(newLSPCommand) }

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "lsp",
		Short:   "Serve the Language Server Protocol on stdin and stdout",
		Example: "  runnel lsp\n  runnel lsp check",
		Args:    cobra.NoArgs,
	}
	cmd.AddCommand(newCheckCommand())
	return cmd
}
