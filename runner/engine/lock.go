package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// StateDir is the project's folder for the embedded database, locks and history.
const StateDir = ".runnel"

// ImplicitDatabase is the file of a project with no profile, from its root.
const ImplicitDatabase = StateDir + "/runnel.duckdb"

const (
	// The pause between tries at a lock grows from the first to the second.
	shortestPause, longestPause = 100 * time.Millisecond, time.Second
	// RenewalInterval is how often a Lock is renewed.
	RenewalInterval = 10 * time.Second
	longestRenewal  = 5 * time.Minute
)

// Lock is a run's hold on a schema.
type Lock struct {
	Release func() error
	// Renew is set for a lock that a server holds. It keeps the lock from expiring, and fails if it is lost.
	Renew func(ctx context.Context) error

	// mu guards calls of Renew, and renewed, which is when the last one began if it succeeded.
	mu      sync.Mutex
	renewed time.Time
}

// Lock waits until no other run writes to the target's schema, and keeps others out until Close.
// The lock ends or expires with the process, so a run that was killed blocks no other. Call it before starting threads.
func (d *Database) Lock(ctx context.Context) error {
	if d.Options.ReadOnly {
		return ErrReadOnly
	}
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		began := wallClock()
		lock, err := d.driver.Lock(ctx, d, d.Home)
		if err != nil {
			return err
		}
		if lock != nil {
			lock.renewed = began
			d.lock, d.closers = lock, append(d.closers, lock.Release, lock.keepRenewing())
			return nil
		}
		if pause == shortestPause && d.Options.Waiting != nil {
			d.Options.Waiting(fmt.Sprintf("Waiting for another run that is writing to schema %s", d.Home.Schema))
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause/2 + rand.N(pause)): // Two runs that gave way to each other must not keep in step.
		}
	}
}

// wallClock also counts the time for which the machine slept.
func wallClock() time.Time { return time.Now().Round(0) }

func (l *Lock) keepRenewing() (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(RenewalInterval):
				_ = l.renewIfOlder(ctx, 0) // The next write tries again, and reports a failure.
			}
		}
	})
	return func() error {
		cancel()
		running.Wait()
		return nil
	}
}

// check fails when the run has lost its lock, so that it writes no more.
func (l *Lock) check(ctx context.Context) error { return l.renewIfOlder(ctx, 2*RenewalInterval) }

func (l *Lock) renewIfOlder(ctx context.Context, age time.Duration) error {
	if l == nil || l.Renew == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	began := wallClock()
	if began.Sub(l.renewed) < age {
		return nil
	}
	// The end of one node's work must not cancel this, which could lose the lock for all.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestRenewal)
	defer cancel()
	if err := l.Renew(ctx); err != nil {
		l.renewed = time.Time{}
		return fmt.Errorf("this run has lost its lock on the schema, so it writes no more: %s", err.Error())
	}
	l.renewed = began
	return nil
}

// MakeStateDir creates the project's StateDir, which ignores itself in git, and returns its path.
func MakeStateDir(root string) (string, error) {
	dir := filepath.Join(root, StateDir)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
}
