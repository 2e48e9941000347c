package main

import (
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"runnel/analysis/artifact/dbtfile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental/output"
)

// artifactsFlag is --dbt-artifacts.
type artifactsFlag struct {
	cmd *cobra.Command
	dir string
}

func addArtifactsFlag(cmd *cobra.Command) *artifactsFlag {
	f := &artifactsFlag{cmd: cmd}
	cmd.Flags().StringVar(&f.dir, "dbt-artifacts", "", "also write dbt's artifacts to this `folder`, relative to the project")
	_ = cmd.MarkFlagDirname("dbt-artifacts")
	return f
}

// open makes the folder, so that one which can't be used fails before anything runs. It is nil unless the flag was given.
func (f *artifactsFlag) open(s *snapshot.Snapshot) (folder *output.Folder, err error) {
	if f.dir != "" {
		if folder, err = output.OpenForDbt(s, f.dir); err != nil {
			err = fmt.Errorf("--dbt-artifacts: %w", err)
		}
	}
	return folder, err
}

// writeManifest is for a command that runs nothing. compiled gives a node's SQL, and may be nil.
func (f *artifactsFlag) writeManifest(s *snapshot.Snapshot, compiled func(project.ID) string) error {
	folder, err := f.open(s)
	if folder == nil {
		return err
	}
	defer folder.Close()
	now := time.Now()
	run := project.Invocation{Command: f.cmd.Name(), ID: uuid.NewString(), Started: now}
	return folder.WriteDbt(dbtfile.Manifest, s, dbtfile.Options{Invocation: run, Ended: now, Compiled: compiled})
}
