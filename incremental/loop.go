package incremental

import (
	"context"
	"fmt"
	"maps"
	"slices"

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
	urgent := l.apply(arrived)
	c := l.compiler
	if len(urgent) > 0 {
		c.settleFiles(ctx, urgent)
		if !c.settled() && ctx.Err() == nil {
			l.announce(slices.DeleteFunc(urgent.list(), func(path string) bool { return !c.touched[path] }))
		}
	}
	c.settle(untilMore)
	if c.settled() {
		l.rest(untilMore, l.announce(c.touched.list()))
	}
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

// apply gives the changes to the compiler, and returns the files that someone is waiting for.
func (l *loop) apply(arrived inbox) set[string] {
	changed, urgent := set[string]{}, set[string]{}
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
	if arrived.options != nil || l.broken || len(changed) > 0 && !l.compiler.update(l.files, changed) {
		l.reopen()
	}
	return urgent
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
func (l *loop) announce(paths []string) *snapshot.Snapshot {
	c := l.compiler
	update := Update{Snapshot: c.draft.Freeze(), Paths: paths, Settled: c.settled(), Notices: l.notices}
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
	return update.Snapshot
}
