package job

import (
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"

	"runnel/runner/engine"
	"runnel/runner/storage"
)

// scratch makes a folder that lasts as long as the task. It is not in the system's, which may be held in memory.
// Every task that has one shares a lock, so a task that can have the lock alone may clear what killed runs left.
func (t *task) scratch() (string, error) {
	state, err := engine.MakeStateDir(t.snapshot.Root)
	if err != nil {
		return "", err
	}
	all := filepath.Join(state, "scratch")
	lock := flock.New(all + ".lock")
	t.cleanups = append(t.cleanups, func() { lock.Close() })
	if alone, _ := lock.TryLock(); alone {
		_, _ = os.RemoveAll(all), lock.Unlock() // What stays is tried again next time.
	}
	if err := lock.RLock(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(all, 0o750); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(all, "")
	if err == nil {
		t.cleanups = append(t.cleanups, func() { os.RemoveAll(dir) })
	}
	return dir, err
}

// writeFile puts a file in place whole. A command's first write to a folder also sweeps it.
func (t *task) writeFile(file storage.Place, content io.Reader) error {
	folder := storage.Place{Store: file.Store, Path: path.Dir(file.Path)}
	if _, swept := t.lifecycle.places.swept.LoadOrStore(folder, true); !swept {
		storage.Sweep(t.ctx, folder.Store, folder.Path)
	}
	return file.Write(t.ctx, file.Path, content)
}
