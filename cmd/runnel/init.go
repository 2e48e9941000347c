package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"runnel/testdata/projects"
)

func init() { register(newInitCommand) }

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Write a working sample project",
		Long:    "Write a small dbt project about a lending library into DIR, or into the working folder. No file is overwritten.",
		Example: "  runnel init library",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, cmp.Or(cmd.Flag(projectDirFlag).Value.String(), "."))[0]
			if err := writeSample(dir); err != nil {
				return err
			}
			return printText(cmd, fmt.Sprintf("Wrote the sample project to %s. In that folder, try:\n\n"+
				"  runnel check\n  runnel build\n  runnel lineage member_activity.total_fines\n", dir))
		},
	}
}

// writeSample writes nothing unless every file's place is free.
func writeSample(dir string) error {
	sample, err := fs.Sub(projects.Library, "library")
	if err != nil {
		return err
	}
	entries, err := fs.ReadDir(sample, ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s already exists; give a new folder, as in `runnel init library`", path)
		}
	}
	return os.CopyFS(dir, sample)
}
