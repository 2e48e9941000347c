// Package setup holds what the readers of all layouts share: settings files, the target, and Jinja in YAML.
package setup

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// Unnamed is the name of a project whose file gives none.
const Unnamed = "project"

// Loader fills a Project from its settings files. A reader embeds it, and changes it no more once it is open.
type Loader struct {
	Files project.Files
	// Marker is the file that makes the folder a project. What has no place of its own is reported there.
	Marker   string
	project  *project.Project
	settings []*project.File
	// dialect is the one that runnel.yml names.
	dialect *yamldoc.Node
}

// NewLoader starts a project with nothing in it.
func NewLoader(files project.Files, options project.Options, layout, marker string) *Loader {
	return &Loader{Files: files, Marker: marker, project: &project.Project{Layout: layout, Options: options, Dialect: dialects.Any}}
}

// Project is part of project.Reader.
func (l *Loader) Project() *project.Project { return l.project }

// Settings is part of project.Reader.
func (l *Loader) Settings() []*project.File { return l.settings }

// IsSettings reports whether a path was read as a settings file.
func (l *Loader) IsSettings(path string) bool {
	return slices.ContainsFunc(l.settings, func(f *project.File) bool { return f.Path == path })
}

// File is the entry of Settings for a path, added if need be.
func (l *Loader) File(path string) *project.File {
	for _, file := range l.settings {
		if file.Path == path {
			return file
		}
	}
	l.settings = append(l.settings, &project.File{Path: path})
	return l.settings[len(l.settings)-1]
}

// Report adds diagnostics to their files, or to the marker when they have none.
func (l *Loader) Report(problems ...diag.Diagnostic) {
	for _, problem := range problems {
		if problem.File == "" {
			problem.File = l.Marker
		}
		file := l.File(problem.File)
		file.Diagnostics = append(file.Diagnostics, problem)
	}
}

// ReadText returns a settings file's text. A missing file is no fault; an unreadable one is reported.
func (l *Loader) ReadText(path string) (content string, found bool) {
	content, err := l.Files.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Report(diag.Errorf(diag.UnreadableFile, text.Location{File: path}, "Can't read %s: %v", path, err))
	}
	return content, err == nil
}

// YAML reads and checks a settings file. It returns nil for one that is missing or empty.
func (l *Loader) YAML(path string, schema *yamldoc.Schema) *yamldoc.Node {
	content, found := l.ReadText(path)
	if !found {
		return nil
	}
	root, problems := yamldoc.Read(path, content, schema)
	l.File(path).Schema = schema
	l.Report(problems...)
	return root
}

// UseOutput sets the output folder. A folder that the project names must be inside it, since looking is harmless.
func (l *Loader) UseOutput(folder string, at text.Location, subfolder string) {
	if !IsInside(folder) {
		l.Report(diag.Warningf(diag.BadValue, at, "The output folder must be inside the project, so 'target' is used").
			WithHelp("Pass --target-path to write somewhere else."))
		folder = "target"
	}
	if l.project.OutputDir = l.project.Options.TargetPath; l.project.OutputDir == "" {
		l.project.OutputDir = path.Join(folder, subfolder)
	}
}
