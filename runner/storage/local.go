package storage

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Local is this machine's disk.
type Local struct{}

func infoOf(info fs.FileInfo, err error) (*Info, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &Info{Name: info.Name(), IsFolder: info.IsDir(), Modified: info.ModTime(), Size: info.Size()}, nil
}

// Stat implements Store.
func (Local) Stat(_ context.Context, path string) (*Info, error) { return infoOf(os.Stat(path)) }

// List implements Store.
func (Local) List(_ context.Context, folder string) (all []Info, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if info, _ := infoOf(os.Stat(filepath.Join(folder, entry.Name()))); info != nil {
			all = append(all, *info)
		}
	}
	return all, err
}

// Open implements Store.
func (Local) Open(_ context.Context, path string) (io.ReadCloser, error) { return os.Open(path) }

// Write implements Store.
func (l Local) Write(ctx context.Context, path string, content io.Reader) error {
	if err := l.MakeFolder(ctx, filepath.Dir(path)); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	temp := filepath.Join(filepath.Dir(path), tempPrefix+rand.Text())
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	_, err = io.Copy(file, cancellable{ctx, content})
	// The file system's own clock is coarse, and a file must not seem older than what it was made from.
	if err = cmp.Or(err, file.Sync(), file.Close(), os.Chtimes(temp, time.Time{}, time.Now())); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// MakeFolder implements Store.
func (Local) MakeFolder(_ context.Context, path string) error { return os.MkdirAll(path, 0o777) }

// Remove implements Store.
func (Local) Remove(_ context.Context, path string, recursive bool) error {
	if recursive {
		return os.RemoveAll(path)
	}
	return os.Remove(path)
}

// Close implements Store.
func (Local) Close() error { return nil }
