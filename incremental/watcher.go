package incremental

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Events are gathered until they pause, so that an atomic save or a branch switch is one change, but not for ever.
const (
	quietTime   = 15 * time.Millisecond
	longestWait = 500 * time.Millisecond
)

// watcher reports changed paths. It watches folders, because a watch on a file dies when an editor replaces the file.
type watcher struct {
	local   disk
	events  *fsnotify.Watcher
	changed func(paths ...string)
	notice  func(message string)
	warned  sync.Once
	marks
}

func newWatcher(local disk, changed func(paths ...string), notice func(string)) *watcher {
	w := &watcher{local: local, changed: changed, notice: notice, marks: marks{seen: make(chan struct{}, 1)}}
	var err error
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		w.warn(err)
		return w
	}
	go w.run()
	return w
}

// watch follows a folder, or the nearest one above it that exists, where its creation will show.
func (w *watcher) watch(dir string) {
	if w.events == nil {
		return
	}
	absolute := w.local.absolute(dir)
	err := w.events.Add(absolute)
	for isAbsent(err) && absolute != filepath.Dir(absolute) {
		absolute = filepath.Dir(absolute)
		err = w.events.Add(absolute)
	}
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		// Where each watched file takes a descriptor, none would be left to read the project with.
		w.stop()
		w.warn(err)
	} else if errors.Is(err, syscall.ENOSPC) {
		w.warn(err)
	}
}

func (w *watcher) warn(cause error) {
	w.warned.Do(func() {
		w.notice(fmt.Sprintf("Runnel can't watch every folder of %s (%v), so it will miss changes made outside the editor. %s",
			w.local.root, cause, watchAdvice(runtime.GOOS)))
	})
}

// watchAdvice says how to allow more watches. Go has raised the process's own limit of open files as far as the system lets it.
func watchAdvice(system string) string {
	switch system {
	case "linux":
		return "Raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl, and restart the server."
	case "windows":
		return "Close other programs that watch many folders, and restart the server."
	}
	return "Each watched file takes a descriptor: raise kern.maxfilesperproc and kern.maxfiles with sysctl, and any hard limit of open files (ulimit -Hn), then restart the editor."
}

func (w *watcher) stop() {
	w.removeMarks()
	if w.events != nil {
		w.events.Close()
	}
}

func (w *watcher) run() {
	var gathered []fsnotify.Event
	var quiet, overdue <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if w.isMark(event.Name) {
				gathered = w.reportUpToMark(gathered, event)
			} else {
				gathered = append(gathered, event)
			}
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			// Events were lost, most likely in an overflow, so anything may have changed.
			gathered = append(gathered, fsnotify.Event{Name: w.local.root, Op: fsnotify.Write})
		case <-quiet:
			gathered = w.report(gathered)
		case <-overdue:
			gathered = w.report(gathered)
		}
		if len(gathered) == 0 {
			quiet, overdue = nil, nil
		} else if quiet = time.After(quietTime); overdue == nil {
			overdue = time.After(longestWait)
		}
	}
}

func (w *watcher) report(events []fsnotify.Event) []fsnotify.Event {
	paths, moved := set[string]{}, set[string]{}
	for _, event := range events {
		paths[w.local.relative(event.Name)] = true
		if event.Has(fsnotify.Rename) {
			moved[event.Name] = true
		}
	}
	// The watches below a folder that moved would go on reporting under its old name. The rescan adds them anew.
	if len(moved) > 0 {
		for _, watched := range w.events.WatchList() {
			for above := watched; above != filepath.Dir(above); above = filepath.Dir(above) {
				if moved[above] {
					_ = w.events.Remove(watched)
				}
			}
		}
	}
	w.changed(paths.list()...)
	return nil
}
