package incremental

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// ForInvocation gives the project as it is for one run. Analysis knows no clock and no command, so where a setting reads
// them the same files are compiled again, and the result has s as its Offline. Any other snapshot serves as it is.
func ForInvocation(ctx context.Context, s *snapshot.Snapshot, invocation project.Invocation) (*snapshot.Snapshot, error) {
	if s.Offline != nil || !readsInvocation(s) {
		return s, nil
	}
	options := s.Project.Options
	options.Invocation = &invocation
	live, err := load(ctx, s.Root, s.Files.(files), options)
	if err != nil {
		return nil, err
	}
	live.Offline = s.Whole()
	return live, nil
}

func readsInvocation(s *snapshot.Snapshot) bool {
	for file := range s.AllFiles() {
		if file.Declared != nil && file.Declared.ReadsInvocation {
			return true
		}
	}
	for node := range s.All() {
		if node.Discovery.ReadsInvocation {
			return true
		}
	}
	return s.Project.ReadsInvocation
}
