package snapshot

import (
	"path"
	"strings"
	"sync"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// File is one file of the project, as saved or as it stands in an editor.
type File struct {
	Path string
	// Content is empty for a seed that is not open, since seeds can be huge.
	Content string
	// Open says that Content is an editor's buffer, at that Version.
	Open    bool
	Version int32
	Package *project.Package
	Role    project.Role
	// Unreadable says that the file is there but its text can't be had. A diagnostic gives the cause.
	Unreadable bool
	// Declared is never nil. Macros is set for a file of macros.
	Declared *project.File
	Macros   *render.MacroFile
	// Functions are the SQL functions that it declares or creates.
	Functions []project.Function
	// Nodes is parallel to Declared.Resources.
	Nodes []project.ID
	// Head reads the start of a seed, which is as far as analysis looks.
	Head func() string

	linesOnce sync.Once
	lines     *text.Lines
	wordsOnce sync.Once
	words     text.WordFilter
}

// wordFilter spares a search of the project from reading most files again.
func (f *File) wordFilter() text.WordFilter {
	f.wordsOnce.Do(func() { f.words = text.NewWordFilter(f.Content) })
	return f.words
}

// Lines converts the file's offsets to positions.
func (f *File) Lines() *text.Lines {
	f.linesOnce.Do(func() {
		content := f.Content
		if f.Head != nil && !f.Open {
			content = f.Head()
		}
		f.lines = text.NewLines(content)
	})
	return f.lines
}

// IsProfiles reports whether the file holds connections.
func (f *File) IsProfiles() bool {
	return strings.HasPrefix(strings.ToLower(path.Base(f.Path)), "profiles.")
}
