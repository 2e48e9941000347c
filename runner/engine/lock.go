package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// StateDir is the project's folder for the embedded database, locks and history.
const StateDir = ".runnel"

const lockPollInterval = 100 * time.Millisecond

// Lock waits until no other run writes to the target's schema, and keeps others out until Close.
// The lock ends with the process, so a run that was killed leaves none behind. Call it before starting threads.
func (d *Database) Lock(ctx context.Context) error {
	if d.Options.ReadOnly {
		return ErrReadOnly
	}
	for waited := false; ; waited = true {
		release, err := d.driver.Lock(ctx, d, d.Home)
		if err != nil {
			return err
		}
		if release != nil {
			d.closers = append(d.closers, release)
			return nil
		}
		if !waited && d.Options.Waiting != nil {
			d.Options.Waiting(fmt.Sprintf("Waiting for another run that is writing to schema %s", d.Home.Schema))
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(lockPollInterval):
		}
	}
}

// LockFile is Driver.Lock for an engine with no locks of its own.
func LockFile(path string) (release func() error, err error) {
	lock := flock.New(path)
	if locked, err := lock.TryLock(); err != nil || !locked {
		return nil, err
	}
	return lock.Close, nil
}

// MakeStateDir creates the project's StateDir, which ignores itself in git, and returns its path.
func MakeStateDir(root string) (string, error) {
	dir := filepath.Join(root, StateDir)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
}
