package main

import (
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

const baseFlag = "base"

// addEarlierFlags adds the flags that say what the state: methods compare with.
func (f *projectFlags) addEarlierFlags() {
	f.addStateFlag()
	f.cmd.Flags().StringVar(&f.baseRef, baseFlag, "", "git `revision` that the state: methods compare with")
}

// loadBase analyses the project at the revision of --base, once.
func (f *projectFlags) loadBase() (_ *snapshot.Snapshot, err error) {
	if f.base == nil {
		f.base, err = f.loadRevision(f.baseRef)
	}
	return f.base, err
}

func (f *projectFlags) earlier(s *snapshot.Snapshot) selection.Earlier {
	earlier := selection.Earlier{Context: f.cmd.Context(), Output: incremental.Artifacts(s.Root, s.Project.OutputDir)}
	if f.stateDir != "" {
		earlier.State = new(incremental.Artifacts(s.Root, f.stateDir))
	}
	if f.baseRef != "" {
		earlier.Base = f.loadBase
	}
	return earlier
}
