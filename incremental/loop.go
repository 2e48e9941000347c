package incremental

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// loop is the state of the goroutine that compiles a workspace.
type loop struct {
	*Workspace
	compiler *compiler
	files    files
	options  project.Options
	waiting  []request
	notices  []string
	// announced says that the last update was a settled one.
	announced bool
	// broken says that a panic left the compiler half-way, so the next change opens the project again.
	broken bool
}

func (w *Workspace) run(ctx context.Context) {
	defer close(w.stopped)
	l := &loop{Workspace: w, files: files{store: w.local}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.wake:
			arrived, untilMore := w.take(ctx)
			l.turn(ctx, untilMore, arrived)
		}
	}
}

// turn answers for the edited and asked-about files first. The rest goes on only until more arrives.
func (l *loop) turn(ctx, untilMore context.Context, arrived inbox) {
	defer l.survive()
	changed, urgent := l.receive(arrived)
	if path, answered := l.answerFromEntries(ctx, arrived); answered && !l.pause(untilMore, l.sizeOf(path)*timeToRead) {
		return
	}
	if arrived.options != nil || l.broken || !l.compiler.update(l.files, changed) {
		l.reopen()
	}
	c := l.compiler
	if len(urgent) > 0 {
		c.settleFiles(ctx, urgent)
		ready := slices.DeleteFunc(urgent.list(), func(path string) bool { return !c.touched[path] })
		if isAll := c.settled() && len(ready) == len(c.touched); !isAll && ctx.Err() == nil {
			l.announce(ready, false)
		}
	}
	if c.settle(untilMore); !c.settled() {
		return
	}
	if rest := c.touched.list(); len(urgent) == 0 || l.pause(untilMore, l.sizeOf(rest...)*timeToShow) {
		l.rest(untilMore, l.announce(rest, true))
	}
}

// These are about how long it takes, for a byte of a file, to compile what it declares and to list its findings.
const (
	timeToRead = 100 * time.Nanosecond
	timeToShow = 4 * time.Nanosecond
)

// pause comes before work that can't be interrupted, and lasts as long as that would, so that in a run of keystrokes
// the work is done once. It reports false if more has arrived. There is no pause while a request waits.
func (l *loop) pause(untilMore context.Context, work time.Duration) bool {
	if len(l.waiting) > 0 {
		return true
	}
	if work >= time.Millisecond {
		select {
		case <-untilMore.Done():
		case <-time.After(work):
		}
	}
	return untilMore.Err() == nil
}

func (l *loop) sizeOf(paths ...string) (bytes time.Duration) {
	for _, path := range paths {
		bytes += time.Duration(len(orEmpty(l.compiler.draft.File(path)).Content))
	}
	return bytes
}

// answerFromEntries publishes a large YAML file's diagnostics before it is read whole, if typing there is all that happened.
func (l *loop) answerFromEntries(ctx context.Context, arrived inbox) (path string, answered bool) {
	if len(arrived.edits) != 1 || len(arrived.onDisk) > 0 || arrived.options != nil || l.broken {
		return "", false
	}
	c := l.compiler
	for path, edited := range arrived.edits {
		isTypingElsewhere := c.typing != nil && c.typing.in.file.Path != path
		if edited != nil && !isTypingElsewhere && c.typeInEntries(ctx, path, *edited) {
			l.publish(Update{Snapshot: c.draft.Freeze(), Paths: []string{path}})
			l.announced = false
			return path, true
		}
	}
	return "", false
}

// survive keeps a fault in Runnel from ending the server or leaving requests unanswered.
func (l *loop) survive() {
	cause := recover()
	if cause == nil {
		return
	}
	for _, waiter := range l.waiting {
		close(waiter.reply)
	}
	l.broken, l.waiting = true, nil
	l.notices = append(l.notices, fmt.Sprintf("Runnel failed (%v) and has read the project again. Please report this.", cause))
}

// receive notes what has arrived. It returns the paths that changed, and the files that someone is waiting for.
func (l *loop) receive(arrived inbox) (changed, urgent set[string]) {
	changed, urgent = set[string]{}, set[string]{}
	for path, edited := range arrived.edits {
		l.files = l.files.with(path, edited)
		changed[path], urgent[path] = true, true
	}
	for _, path := range arrived.onDisk {
		changed[path] = true
	}
	for _, waiter := range arrived.requests {
		urgent.keep(waiter.path, waiter.path != "")
	}
	l.waiting, l.notices = append(l.waiting, arrived.requests...), append(l.notices, arrived.notices...)
	if arrived.options != nil {
		l.options = *arrived.options
	}
	return changed, urgent
}

func (l *loop) reopen() {
	before := l.compiler
	l.broken = false
	l.compiler, _ = newCompiler(l.local.root, l.files, l.options, l.watcher.watch)
	if before != nil {
		maps.Copy(l.compiler.touched, before.touched)
		for file := range before.draft.AllFiles() {
			l.compiler.touched[file.Path] = true
		}
	}
}

// announce publishes the draft, and answers the requests for which it is good enough.
func (l *loop) announce(paths []string, settled bool) *snapshot.Snapshot {
	c := l.compiler
	update := Update{Snapshot: c.draft.Freeze(), Paths: paths, Settled: settled, Notices: l.notices}
	for _, path := range paths {
		delete(c.touched, path)
	}
	if update.Settled {
		c.touched = set[string]{}
	}
	if len(paths)+len(l.notices) > 0 || update.Settled != l.announced {
		slices.Sort(paths)
		l.publish(update)
	}
	l.notices, l.announced = nil, update.Settled
	l.waiting = slices.DeleteFunc(l.waiting, func(waiter request) bool {
		if waiter.path == "" && !update.Settled {
			return false
		}
		waiter.reply <- update.Snapshot
		return true
	})
	c.keepReadings(paths)
	return update.Snapshot
}
