package main

import (
	"github.com/spf13/cobra"

	"runnel/analysis/snapshot"
	"runnel/runner"
)

// addHandoffFlags adds what counts where dbt does the work, and lets the command take arguments for it after "--".
func (f *runFlags) addHandoffFlags() {
	f.cmd.Flags().BoolVar(&f.options.Dbt.NoCheck, "no-check", false, "start dbt even on SQL in which the checker finds an error")
	f.cmd.Args = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, f.options.Dbt.Arguments = args[:dash], args[dash:]
		}
		return onlyFlags(cmd, args)
	}
}

// addSelection tells the runner how the nodes were asked for, which is shorter than a list of them.
func (f *runFlags) addSelection(s *snapshot.Snapshot, options *runner.DbtOptions) {
	if request, err := f.selected.request(s); err == nil {
		options.Selection = &request
	}
}
