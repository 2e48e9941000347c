// Package output writes a project's artifacts. Whatever paths, names and links the project has, nothing lands outside its output folder.
package output

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"runnel/analysis/snapshot"
)

// Folder is an open output folder. Names in it use slashes, and can't lead out of it.
type Folder struct {
	*os.Root
	// Path is the folder's name for messages: as the user or the project gave it.
	Path string
}

// Open makes the project's output folder. Only one that the user named may lie outside the project.
func Open(s *snapshot.Snapshot) (*Folder, error) {
	dir := filepath.FromSlash(s.Project.OutputDir)
	parent, name := s.Root, dir
	if s.Project.Options.TargetPath != "" {
		if parent, name = dir, "."; !filepath.IsAbs(dir) {
			parent = filepath.Join(s.Root, dir)
		}
	}
	root, err := openUnder(parent, name)
	if err != nil {
		return nil, fmt.Errorf("can't use the output folder %s (name another with --target-path): %w", dir, err)
	}
	return &Folder{root, dir}, nil
}

func openUnder(parent, name string) (*os.Root, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(parent)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(name, 0o777); err != nil {
		return nil, err
	}
	return root.OpenRoot(name)
}

// WriteJSON replaces a file with a value.
func (f *Folder) WriteJSON(name string, value any) error {
	return f.replace(name, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}

// writeFiles writes some files of one folder, by name. It opens the folder once, since a Root walks each path a step at a time.
func (f *Folder) writeFiles(dir string, files map[string]string) error {
	if err := f.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	folder, err := f.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	for name, content := range files {
		// Reading a file costs far less than rewriting it, and most are as they were left the last time.
		if old, err := folder.ReadFile(name); err == nil && string(old) == content {
			continue
		}
		if err := folder.WriteFile(name, []byte(content), 0o666); err != nil {
			return fmt.Errorf("in %s: %w", dir, err)
		}
	}
	return nil
}

// replace writes a file aside and then renames it, so a reader never sees half of it.
func (f *Folder) replace(name string, write func(io.Writer) error) error {
	temporary := name + "." + rand.Text() + ".tmp"
	file, err := f.Create(temporary)
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = f.Rename(temporary, name)
	}
	if err != nil {
		_ = f.Remove(temporary)
	}
	return err
}
