package main

import (
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"runnel/incremental"
	"runnel/incremental/siteserver"
)

func newDocsServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the site to this machine alone; reloading a page shows your edits",
		Args:  onlyFlags,
	}
	f := addSiteFlags(cmd)
	port := cmd.Flags().Uint16("port", 8080, "`port` to listen on, or 0 for any that is free")
	// dbt's flag. No browser is ever started.
	cmd.Flags().Bool("no-browser", false, "")
	_ = cmd.Flags().MarkHidden("no-browser")
	cmd.RunE = func(*cobra.Command, []string) error { return f.serve(*port) }
	return cmd
}

func (f *siteFlags) serve(port uint16) error {
	root, options, err := f.locate()
	if err != nil {
		return err
	}
	ctx := f.cmd.Context()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port", err)
	}
	defer listener.Close()
	workspace := incremental.Open(root, options, func(update incremental.Update) {
		for _, notice := range update.Notices {
			warnf(f.cmd, "%s", notice)
		}
	})
	defer workspace.Stop()
	server, err := siteserver.New(ctx, workspace, f.build)
	if err != nil {
		return err
	}
	if err := printText(f.cmd, "Serving http://"+listener.Addr().String()+"/ until you press Ctrl-C.\n"); err != nil {
		return err
	}
	return server.Serve(ctx, listener)
}
