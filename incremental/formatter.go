package incremental

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runnel/analysis/format"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
)

// Formatter knows which files of a project are formatted, and how.
type Formatter struct {
	format.Settings
	root string
	// project is nil for files that are in none.
	project *project.Project
	dialect *dialect.Dialect
	// opened is set when the project was opened only to be formatted.
	opened *compiler
}

// FormatterOf reads the settings for formatting a project that is compiled.
func FormatterOf(s *snapshot.Snapshot) (*Formatter, error) {
	f, err := newFormatter(s.Root, s.Project)
	if s.Inferred != nil {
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
	if f.opened = c; p.InfersDialect && f.dialect.IsUnion() && f.Declined == "" {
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
	return format.Options{Grammar: f.dialect.Grammar, LineLength: f.LineLength, KeepNames: f.KeepNames}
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
	c, paths := f.opened, set[string]{}
	folders := slices.DeleteFunc(slices.Clone(c.reader.Folders()), func(folder string) bool {
		return f.project.PackagesDir != "" && within(folder, f.project.PackagesDir)
	})
	c.walk(folders, paths)
	for file := range paths {
		if _, owner := c.reader.Role(file); owner == f.project.Root() && IsSQLFile(file) {
			own = append(own, disk{f.root}.absolute(file))
		}
	}
	slices.Sort(own)
	return own
}
