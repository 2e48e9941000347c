package incremental

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// ErrStopped answers a request that was waiting when its workspace stopped.
var ErrStopped = errors.New("the workspace has stopped")

// Update tells of a new snapshot.
type Update struct {
	Snapshot *snapshot.Snapshot
	// Paths are the files whose diagnostics or version may have changed, and that are up to date in Snapshot.
	Paths []string
	// Settled says that no work is left, so every file is up to date.
	Settled bool
	// Notices are problems of the workspace itself, for the user.
	Notices []string
}

// Workspace keeps one project compiled while it is edited. Its methods are safe from any goroutine,
// and only those that take a context wait.
type Workspace struct {
	local disk
	// packageFolders may hold links to local packages.
	packageFolders []string
	publish        func(Update)
	watcher        *watcher
	stop           context.CancelFunc
	stopped        chan struct{}
	wake           chan struct{}

	mutex sync.Mutex
	inbox inbox
	// interrupt ends the work that can wait.
	interrupt context.CancelFunc
	// current is the last snapshot while it is settled and the inbox is empty, and otherwise nil.
	current *snapshot.Snapshot
}

// inbox is what has arrived since the compiler last looked.
type inbox struct {
	edits    map[string]*buffer
	onDisk   []string
	options  *project.Options
	requests []request
	notices  []string
}

// request waits for a snapshot that is right for one file, or for all when path is "".
type request struct {
	path  string
	reply chan *snapshot.Snapshot
}

// Open starts to compile and watch the project in a folder. publish is called from one goroutine,
// and returns before its snapshot is given to any request.
func Open(root string, options project.Options, publish func(Update)) *Workspace {
	ctx, stop := context.WithCancel(context.Background())
	w := &Workspace{
		local: disk{canonical(root)}, publish: publish,
		stop: stop, stopped: make(chan struct{}), wake: make(chan struct{}, 1), interrupt: func() {},
	}
	w.packageFolders = w.local.packageFolders()
	w.watcher = newWatcher(w.local, w.DiskChanged, func(notice string) {
		w.post(func(in *inbox) { in.notices = append(in.notices, notice) })
	})
	w.Configure(options)
	go w.run(ctx)
	return w
}

// Stop ends the watching and the compiling.
func (w *Workspace) Stop() {
	w.stop()
	w.watcher.stop()
}

// Path spells an absolute file name as the project does.
func (w *Workspace) Path(absolute string) string {
	path := w.local.relative(absolute)
	isInstalled := slices.ContainsFunc(w.packageFolders, func(dir string) bool { return within(path, dir) })
	if within(path, ".") && !isInstalled {
		return path
	}
	// The project, or a local package in it, is reached through a link.
	return w.local.relative(filepath.Join(withoutLinks(filepath.Dir(absolute)), filepath.Base(absolute)))
}

// Edit gives the text of a file that is open in the editor.
func (w *Workspace) Edit(path, content string, version int32) {
	w.setBuffer(path, &buffer{content, version})
}

// CloseFile goes back to the saved text of a file.
func (w *Workspace) CloseFile(path string) { w.setBuffer(path, nil) }

func (w *Workspace) setBuffer(path string, edited *buffer) {
	w.post(func(in *inbox) {
		if in.edits == nil {
			in.edits = map[string]*buffer{}
		}
		in.edits[path] = edited
	})
}

// DiskChanged says that files or folders changed, without waiting for the watcher to see it.
func (w *Workspace) DiskChanged(paths ...string) {
	w.post(func(in *inbox) { in.onDisk = append(in.onDisk, paths...) })
}

// Configure opens the project again with other options.
func (w *Workspace) Configure(options project.Options) {
	w.post(func(in *inbox) { in.options = &options })
}

// Snapshot waits until every change made so far is wholly compiled.
func (w *Workspace) Snapshot(ctx context.Context) (*snapshot.Snapshot, error) {
	return w.SnapshotOf(ctx, "")
}

// SnapshotOf waits only for the nodes that a file declares or describes, and for their ancestors.
func (w *Workspace) SnapshotOf(ctx context.Context, path string) (*snapshot.Snapshot, error) {
	w.mutex.Lock()
	current := w.current
	w.mutex.Unlock()
	if current != nil {
		return current, nil
	}
	reply := make(chan *snapshot.Snapshot, 1)
	w.post(func(in *inbox) { in.requests = append(in.requests, request{path, reply}) })
	select {
	case answer, compiled := <-reply:
		if !compiled {
			return nil, errors.New("the project could not be compiled because of a fault in Runnel")
		}
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-w.stopped:
		return nil, ErrStopped
	}
}

func (w *Workspace) post(add func(*inbox)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	add(&w.inbox)
	w.current = nil
	w.interrupt()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// take empties the inbox. The context ends when more arrives.
func (w *Workspace) take(ctx context.Context) (inbox, context.Context) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	taken := w.inbox
	w.inbox = inbox{}
	w.interrupt()
	untilMore, interrupt := context.WithCancel(ctx)
	w.interrupt = interrupt
	return taken, untilMore
}

// rest lets requests be answered at once, unless more has arrived.
func (w *Workspace) rest(untilMore context.Context, settled *snapshot.Snapshot) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if untilMore.Err() == nil {
		w.current = settled
	}
}
