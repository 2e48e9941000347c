package incremental

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"runnel/analysis/snapshot"
)

// A program may write a file and ask about it before the system has told the watcher. The system tells of changes
// in their order, so the watcher makes one of its own in a private folder, and has heard of all others once it hears of that.

// CaughtUp is Snapshot, with every change that was made on disk before the call.
func (w *Workspace) CaughtUp(ctx context.Context) (*snapshot.Snapshot, error) {
	if !w.watcher.catchUp() {
		w.DiskChanged(".")
	}
	return w.Snapshot(ctx)
}

// markWait is how long a mark may take to be reported before the whole project is read instead.
const markWait = time.Second

type marks struct {
	// marking is held from making a mark until it is seen.
	marking sync.Mutex
	// folder is nil until the first mark.
	folder atomic.Pointer[string]
	seen   chan struct{}
}

// catchUp reports whether every change so far has been passed on.
func (w *watcher) catchUp() bool {
	w.marking.Lock()
	defer w.marking.Unlock()
	if w.events == nil {
		return false
	}
	if w.folder.Load() == nil {
		folder, err := os.MkdirTemp("", "runnel-watch")
		if err != nil {
			return false
		}
		w.folder.Store(&folder)
	}
	select {
	case <-w.seen: // An earlier mark came too late.
	default:
	}
	folder := *w.folder.Load()
	mark := filepath.Join(folder, "mark")
	defer os.Remove(mark)
	if w.events.Add(folder) != nil || os.WriteFile(mark, nil, 0o600) != nil {
		return false
	}
	select {
	case <-w.seen:
		return true
	case <-time.After(markWait):
		return false
	}
}

func (m *marks) isMark(file string) bool {
	folder := m.folder.Load()
	return folder != nil && (filepath.Dir(file) == *folder || file == *folder)
}

// reportUpToMark returns the events that are still to be reported.
func (w *watcher) reportUpToMark(gathered []fsnotify.Event, mark fsnotify.Event) []fsnotify.Event {
	if !mark.Has(fsnotify.Create) {
		return gathered
	}
	if len(gathered) > 0 {
		w.report(gathered)
	}
	select {
	case w.seen <- struct{}{}:
	default:
	}
	return nil
}

func (m *marks) removeMarks() {
	if folder := m.folder.Load(); folder != nil {
		_ = os.RemoveAll(*folder)
	}
}
