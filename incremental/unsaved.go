package incremental

import (
	"context"
	"slices"

	"runnel/analysis/snapshot"
)

// Unsaved lists the files whose text in a snapshot is an editor's, and differs from what is on disk.
func Unsaved(s *snapshot.Snapshot) (paths []string) {
	from := s.Files.(files)
	for path, edited := range from.buffers {
		if saved, err := readText(from.store, path); err != nil || saved != edited.content {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// AsSaved compiles a snapshot's project again, with the saved text of some files.
func AsSaved(ctx context.Context, s *snapshot.Snapshot, paths []string) (*snapshot.Snapshot, error) {
	from := s.Files.(files)
	for _, path := range paths {
		from = from.with(path, nil)
	}
	return load(ctx, s.Root, from, s.Project.Options)
}
