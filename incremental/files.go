package incremental

import (
	"io"
	"maps"
	"path"
	"strings"

	"runnel/analysis/text"
)

// buffer is a file's text in an editor.
type buffer struct {
	content string
	version int32
}

// files is project.Files: buffers over a store. It never changes, so a snapshot may keep it.
type files struct {
	store   store
	buffers map[string]buffer
}

// with returns files in which a path has that buffer, or none.
func (f files) with(file string, edited *buffer) files {
	buffers := make(map[string]buffer, len(f.buffers)+1)
	maps.Copy(buffers, f.buffers)
	delete(buffers, file)
	if edited != nil {
		buffers[file] = *edited
	}
	return files{f.store, buffers}
}

func (f files) Read(file string) (string, error) {
	edited, isOpen := f.buffers[file]
	switch {
	case !isOpen:
		return readText(f.store, file)
	case len(edited.content) > text.MaxFileSize:
		return "", errTooLarge
	}
	return edited.content, text.Validate(edited.content)
}

func (f files) Open(file string) (io.ReadCloser, error) {
	if edited, isOpen := f.buffers[file]; isOpen {
		return io.NopCloser(strings.NewReader(edited.content)), nil
	}
	content, _, err := f.store.open(file)
	return content, err
}

func (f files) Folders(dir string) []string {
	entries, _ := f.store.list(dir)
	var names []string
	for _, item := range entries {
		if item.isLink {
			_, err := f.store.list(path.Join(dir, item.name))
			item.isFolder = err == nil
		}
		if item.isFolder {
			names = append(names, item.name)
		}
	}
	return names
}

func (f files) Resolve(file string) (string, bool) {
	resolved, exists := f.store.resolve(file)
	_, isOpen := f.buffers[file]
	return resolved, exists || isOpen
}

// within reports whether file is dir or lies below it.
func within(file, dir string) bool {
	if dir == "." {
		return !path.IsAbs(file) && !within(file, "..")
	}
	rest, found := strings.CutPrefix(file, dir)
	return found && (rest == "" || rest[0] == '/')
}
