package incremental

import (
	"context"
	"fmt"
	"path/filepath"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// Load compiles the saved files of the project in a folder.
func Load(ctx context.Context, root string, options project.Options) (*snapshot.Snapshot, error) {
	root = canonical(root)
	return load(ctx, root, files{store: disk{root}}, options)
}

// LoadRevision compiles the project as a git revision has it, with the packages and the profile that are on disk.
// The snapshot can open seeds until ctx ends.
func LoadRevision(ctx context.Context, root, revision string, options project.Options) (*snapshot.Snapshot, error) {
	root = canonical(root)
	committed, err := openRevision(ctx, disk{root}, revision)
	if err != nil {
		return nil, err
	}
	return load(ctx, root, files{store: committed}, options)
}

func load(ctx context.Context, root string, from files, options project.Options) (*snapshot.Snapshot, error) {
	c, isProject := newCompiler(root, from, options, func(string) {})
	if !isProject {
		return nil, fmt.Errorf("%w in %s", ErrNoProject, root)
	}
	c.settle(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c.draft.Freeze(), nil
}

func canonical(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return withoutLinks(dir)
}
