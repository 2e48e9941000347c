package incremental

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// Loader compiles a project once, and analyses no more of its SQL than is asked for. It is safe for several goroutines.
// What it gives after its context has ended may be incomplete.
type Loader struct {
	ctx     context.Context
	options project.Options
	mutex   sync.Mutex
	// compiler is nil once it has moved on to a revision, and whole until all is analysed.
	compiler *compiler
	whole    *snapshot.Snapshot
}

// NewLoader reads the saved files of the project in a folder, and links what they declare.
func NewLoader(ctx context.Context, root string, options project.Options) (*Loader, error) {
	root = canonical(root)
	return newLoader(ctx, root, files{store: disk{root}}, options)
}

func newLoader(ctx context.Context, root string, from files, options project.Options) (*Loader, error) {
	c, isProject := newCompiler(root, from, options, func(string) {})
	if !isProject {
		return nil, fmt.Errorf("%w in %s", ErrNoProject, root)
	}
	return &Loader{ctx: ctx, options: options, compiler: c}, ctx.Err()
}

// Graph gives every node with its config and its links, but with no columns.
func (l *Loader) Graph() *snapshot.Snapshot { return l.Upstream(nil) }

// Upstream is Graph, with the analysis of some nodes and of all that their columns come from.
func (l *Loader) Upstream(nodes []*snapshot.Node) *snapshot.Snapshot {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.whole != nil {
		return l.whole
	}
	l.compiler.analyzeUpstream(l.ctx, nodes)
	partial := l.compiler.draft.Freeze()
	partial.Finish = l.Whole
	return partial
}

// Whole gives the project with every node analysed.
func (l *Loader) Whole() *snapshot.Snapshot {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.whole == nil {
		l.compiler.analyze(l.ctx, nil)
		l.whole = l.compiler.draft.Freeze()
	}
	return l.whole
}

// Revision is LoadRevision, at the cost of only the files that differ from the saved ones.
func (l *Loader) Revision(name string) (*snapshot.Snapshot, error) {
	saved := l.Whole()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	committed, err := openRevision(l.ctx, disk{saved.Root}, name)
	if err != nil {
		return nil, err
	}
	c, then := l.compiler, files{store: committed}
	l.compiler, committed.saved = nil, saved
	if c == nil || !c.update(then, set[string]{".": true}) {
		return load(l.ctx, saved.Root, then, l.options)
	}
	c.settle(l.ctx)
	return c.draft.Freeze(), l.ctx.Err()
}

// Load compiles the saved files of the project in a folder.
func Load(ctx context.Context, root string, options project.Options) (*snapshot.Snapshot, error) {
	root = canonical(root)
	return load(ctx, root, files{store: disk{root}}, options)
}

// LoadGraph is Load for a caller that needs names, config and links, but no columns.
func LoadGraph(ctx context.Context, root string, options project.Options) (*snapshot.Snapshot, error) {
	loader, err := NewLoader(ctx, root, options)
	if err != nil {
		return nil, err
	}
	return loader.Graph(), nil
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
	loader, err := newLoader(ctx, root, from, options)
	if err != nil {
		return nil, err
	}
	return loader.Whole(), ctx.Err()
}

func canonical(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return withoutLinks(dir)
}
