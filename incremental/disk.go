// Package incremental keeps a project compiled: it reads the disk and the editor's buffers,
// watches for changes, and works out which nodes each change makes stale.
package incremental

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"runnel/analysis/text"
)

// store is where saved files come from. Paths are as in project.Files.
type store interface {
	open(path string) (content io.ReadCloser, size int64, err error)
	list(dir string) ([]entry, error)
	resolve(path string) (string, bool)
}

type entry struct {
	name string
	// A link to a folder is not a folder: like dbt, the walk does not follow it.
	isFolder, isLink bool
}

var (
	errNotRegular = errors.New("it is not a regular file")
	errTooLarge   = fmt.Errorf("it is larger than the limit of %d MiB", text.MaxFileSize>>20)
)

func readText(from store, path string) (string, error) {
	content, size, err := from.open(path)
	if err != nil {
		return "", err
	}
	defer content.Close()
	if size > text.MaxFileSize {
		return "", errTooLarge
	}
	raw := make([]byte, size)
	// A file that shrinks while it is read is being written, and the watcher will report it again.
	n, err := io.ReadFull(content, raw)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return "", err
	}
	return text.Decode(raw[:n])
}

// disk is the working folder. Its root is absolute and has no links in it.
type disk struct{ root string }

func (d disk) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(d.root, path)
}

func (d disk) relative(absolute string) string {
	if path, err := filepath.Rel(d.root, absolute); err == nil {
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(absolute)
}

func (d disk) open(path string) (io.ReadCloser, int64, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(d.absolute(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotRegular
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

func (d disk) list(dir string) ([]entry, error) {
	found, err := os.ReadDir(d.absolute(dir))
	entries := make([]entry, len(found))
	for i, item := range found {
		entries[i] = entry{item.Name(), item.IsDir(), item.Type()&fs.ModeSymlink != 0}
	}
	return entries, err
}

func (d disk) resolve(path string) (string, bool) {
	resolved, err := filepath.EvalSymlinks(d.absolute(path))
	if err != nil {
		return path, false
	}
	return d.relative(resolved), true
}

// isAbsent reports whether an error only says that nothing of the wanted sort is at a path.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// withoutLinks resolves the links in as much of a path as exists.
func withoutLinks(absolute string) string {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	dir, name := filepath.Split(filepath.Clean(absolute))
	if name == "" {
		return absolute
	}
	return filepath.Join(withoutLinks(dir), name)
}
