package main

import (
	"cmp"

	"runnel/analysis/snapshot"
	"runnel/runner/deferral"
)

const stateFlag = "state"

// deferralFlags say where to read the tables that this target lacks.
type deferralFlags struct {
	*projectFlags
	options deferral.Options
	toState bool
	// required is for a command that can do nothing without another target.
	required bool
}

func addDeferralFlags(project *projectFlags) *deferralFlags {
	f, flags := &deferralFlags{projectFlags: project}, project.cmd.Flags()
	project.addStateFlag()
	flags.StringVar(&f.options.Target, "defer-to", "", "read what is neither selected nor built from this `target`")
	f.addSwitch(&f.toState, "defer", "read what is neither selected nor built from the target of --state")
	flags.StringVar(&f.options.StateDir, "defer-state", "", "`folder` with the manifest to defer to, if it is not that of --state")
	f.addSwitch(&f.options.Favor, "favor-state", "defer all that is not selected, even what is built here")
	return f
}

// addStateFlag adds the flag that selection and deferral share.
func (f *projectFlags) addStateFlag() {
	if f.cmd.Flags().Lookup(stateFlag) == nil {
		f.cmd.Flags().StringVar(&f.stateDir, stateFlag, "", "`folder` with dbt's artifacts of an earlier run, relative to the project")
		_ = f.cmd.MarkFlagDirname(stateFlag)
	}
}

// baseline is nil unless the user asked to defer.
func (f *deferralFlags) baseline(s *snapshot.Snapshot) (*deferral.Baseline, error) {
	options := f.options
	options.StateDir = cmp.Or(options.StateDir, f.stateDir)
	switch {
	case options.Target != "":
	case f.required && options.StateDir == "":
		return nil, usagef("%s needs --defer-to TARGET, or --state with a folder that holds dbt's manifest.json", f.cmd.Name())
	case f.toState && options.StateDir == "":
		return nil, usagef("--defer needs --state with a folder that holds dbt's manifest.json; --defer-to TARGET needs none")
	case !f.toState && !f.required:
		return nil, nil
	}
	baseline, err := deferral.Load(f.cmd.Context(), s, options)
	if err != nil && f.cmd.Context().Err() == nil {
		return nil, usageError{err}
	}
	return baseline, err
}
