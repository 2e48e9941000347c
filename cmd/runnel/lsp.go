package main

import (
	"io"

	"github.com/spf13/cobra"

	"runnel/lsp"
	"runnel/runner/engine/all"
)

func init() { register(newLSPCommand) }

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "lsp",
		Short:   "Serve the Language Server Protocol on stdin and stdout",
		Example: "  runnel lsp\n  runnel lsp check",
		Args:    cobra.NoArgs,
	}
	flags := addProjectFlags(cmd)
	cmd.Flags().Bool("stdio", true, "accepted for editors that pass it; stdio is the only transport")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := flags.checked()
		if err != nil {
			return err
		}
		config := lsp.Config{Version: versionName(), Options: options, Open: all.Open}
		return lsp.Serve(cmd.Context(), io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout(), config)
	}
	cmd.AddCommand(newCheckCommand())
	return cmd
}
