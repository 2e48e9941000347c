package output

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"runnel/analysis/artifact"
	"runnel/analysis/artifact/dbtfile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// OpenForDbt makes a folder that the user named for dbt's artifacts. A relative name starts at the project.
func OpenForDbt(s *snapshot.Snapshot, dir string) (*Folder, error) {
	inProject := func(dir string) string {
		if filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(s.Root, filepath.FromSlash(dir))
	}
	root, err := openUnder(inProject(dir), ".")
	if err != nil {
		return nil, fmt.Errorf("can't use the folder %s: %w", dir, err)
	}
	theirs, _ := root.Stat(".")
	if ours, err := os.Stat(inProject(s.Project.OutputDir)); err == nil && os.SameFile(ours, theirs) {
		_ = root.Close()
		return nil, fmt.Errorf("%s is Runnel's own output folder, whose files have the same names; name another", dir)
	}
	return &Folder{root, dir}, nil
}

// WriteDbt replaces one of dbt's artifacts, which is given by the name of its file.
func (f *Folder) WriteDbt(name string, s *snapshot.Snapshot, options dbtfile.Options) error {
	write := map[string]func(io.Writer, *snapshot.Snapshot, dbtfile.Options) error{
		dbtfile.Manifest: dbtfile.WriteManifest, dbtfile.RunResults: dbtfile.WriteRunResults, dbtfile.Sources: dbtfile.WriteSources,
	}[name]
	if err := f.replace(name, func(w io.Writer) error { return write(w, s, options) }); err != nil {
		return fmt.Errorf("writing %s: %w", filepath.Join(f.Path, name), err)
	}
	return nil
}

// SQLOf reads back the SQL that Compile wrote, so that all of it is never in memory at once.
// SQL with a placeholder would not run, and is left out.
func (f *Folder) SQLOf(compiled artifact.Compiled) func(project.ID) string {
	return func(id project.ID) string {
		if compiled.Files[id] == "" {
			return ""
		}
		sql, _ := f.ReadFile(compiled.Files[id])
		if _, hasPlaceholder := text.FindHole(string(sql)); hasPlaceholder {
			return ""
		}
		return string(sql)
	}
}
