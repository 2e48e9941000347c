package incremental

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/format"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/template/render"
)

// Formatter knows which files of a project are formatted, and how.
type Formatter struct {
	format.Settings
	root string
	// project is nil for files that are in none.
	project *project.Project
	dialect *dialect.Dialect
	macros  *format.Macros
	// reader and files, which lists the project's, are set when it was opened only to be formatted.
	reader project.Reader
	files  func() []string
}

// FormatterOf reads the settings for formatting a project that is compiled.
func FormatterOf(s *snapshot.Snapshot) (*Formatter, error) {
	f, err := newFormatter(s.Root, s.Project)
	templates := func(yield func(string) bool) {
		for file := range s.AllFiles() {
			if IsSQLFile(file.Path) && !yield(file.Content) {
				return
			}
		}
	}
	if f.macros = format.NewMacros(s.Macros.Sources, templates); s.Inferred != nil {
		f.dialect = s.Inferred.Dialect
	}
	return f, err
}

// OpenFormatter is FormatterOf for the saved files in a folder, which need not hold a project.
// It compiles them only if nothing else tells their dialect.
func OpenFormatter(ctx context.Context, root string, options project.Options) (*Formatter, error) {
	root = canonical(root)
	c, isProject := openSettings(root, files{store: disk{root}}, options, func(string) {})
	if !isProject {
		f, err := newFormatter(root, nil)
		if named, known := dialects.ByName(options.Dialect); known && err == nil {
			f.dialect = named
		}
		return f, err
	}
	p := c.draft.Project
	f, err := newFormatter(root, p)
	if err != nil {
		return nil, err
	}
	if inferred := project.Infer(p.Signs); inferred != nil {
		f.dialect = inferred.Dialect
	}
	f.reader, f.files = c.reader, sync.OnceValue(func() []string {
		paths := set[string]{}
		c.walk(c.reader.Folders(), paths)
		return slices.Sorted(maps.Keys(paths))
	})
	macros := sync.OnceValue(func() *render.Macros { return c.readMacros(ctx, f.files()) })
	templates := func(yield func(string) bool) {
		for _, file := range f.files() {
			if !IsSQLFile(file) {
				continue
			}
			if content, _ := c.files.Read(file); !yield(content) {
				return
			}
		}
	}
	f.macros = format.NewMacros(func(name string) []string { return macros().Sources(name) }, templates)
	if p.InfersDialect && f.dialect.IsUnion() && f.Declined == "" {
		s, err := Load(ctx, root, options)
		if err != nil {
			return nil, err
		}
		if s.Inferred != nil {
			f.dialect = s.Inferred.Dialect
		}
	}
	return f, nil
}

// readMacros indexes the macros in some of the project's files, and passes over the other files.
func (c *compiler) readMacros(ctx context.Context, paths []string) *render.Macros {
	parsed := inParallel(ctx, paths, func(file string) *render.MacroFile {
		role, owner := c.reader.Role(file)
		if role != project.Macros {
			return nil
		}
		content, _ := c.files.Read(file)
		return render.ParseMacros(owner, file, content)
	})
	return render.NewMacros(c.draft.Project, slices.DeleteFunc(parsed, func(file *render.MacroFile) bool { return file == nil }))
}

func newFormatter(root string, p *project.Project) (f *Formatter, err error) {
	f = &Formatter{root: root, project: p, dialect: dialects.Any}
	around := format.Surroundings{
		Folder: filepath.ToSlash(root), Getenv: os.Getenv,
		Read: func(file string) (string, error) { return readText(disk{root}, file) },
		Exists: func(file string) bool {
			_, err := os.Stat(file)
			return err == nil
		},
	}
	if p != nil {
		f.dialect, around.Own = p.Dialect, p.Settings.Get("format")
	}
	f.Settings, err = format.ReadSettings(around)
	if p != nil && p.ConfigSchema == nil {
		f.Declined = fmt.Sprintf("the files of a %s project are not Jinja templates", p.Layout)
	}
	return f, err
}

// Options are those for format.Source.
func (f *Formatter) Options() format.Options {
	return format.Options{Grammar: f.dialect.Grammar, LineLength: f.LineLength, KeepNames: f.KeepNames, Macros: f.macros}
}

// IsSQLFile reports whether a file's name is that of a SQL template.
func IsSQLFile(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{".sql", ".sql.jinja", ".sql.jinja2", ".sql.j2"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

// Covers reports whether a file, given by its absolute path with no links in it, is SQL of the user's own and is not excluded.
func (f *Formatter) Covers(file string) bool {
	if f.Declined != "" || !IsSQLFile(file) || f.Excludes(filepath.ToSlash(file)) {
		return false
	}
	if f.project == nil {
		return true
	}
	relative, err := filepath.Rel(f.root, file)
	isIn := func(folder string) bool {
		return folder != "" && within(filepath.ToSlash(relative), path.Clean(folder))
	}
	return err == nil && !slices.ContainsFunc([]string{f.project.PackagesDir, f.project.OutputDir, "target"}, isIn)
}

// OwnFiles lists, by absolute path, the SQL files of a project that OpenFormatter opened, less those of its packages.
func (f *Formatter) OwnFiles() (own []string) {
	for _, file := range f.files() {
		if _, owner := f.reader.Role(file); owner == f.project.Root() && IsSQLFile(file) {
			own = append(own, disk{f.root}.absolute(file))
		}
	}
	return own
}
