package job

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"runnel/analysis/data"
	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/storage"
)

// guard is what keeps a local path from being removed.
type guard struct {
	// path is the guarded file, which may lie deeper.
	path string
	// isData marks a file that a source reads. A target may write it, as when it downloads it.
	isData bool
	// whole says that all under the path is guarded too.
	whole bool
}

// realPath follows links as far as the path exists, and ignores letter case, as some file systems do.
func realPath(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil || filepath.Dir(name) == name {
		return strings.ToLower(cmp.Or(real, name))
	}
	return filepath.Join(realPath(filepath.Dir(name)), strings.ToLower(filepath.Base(name)))
}

var quotedPath = regexp.MustCompile(`'([^']+)'`)

func (p *places) findGuarded() map[string]guard {
	s, guarded := p.snapshot, map[string]guard{}
	add := func(g guard) {
		if g.path == "" {
			return
		}
		at := realPath(p.resolve(g.path))
		guarded[at], g.whole = g, false
		for at = filepath.Dir(at); guarded[at].path == "" || guarded[at].isData && !g.isData; at = filepath.Dir(at) {
			guarded[at] = g
		}
	}
	for node := range s.All() {
		if node.Kind != project.Source {
			continue
		}
		add(guard{path: spec.ImportedFile(node), isData: true})
		for _, quoted := range quotedPath.FindAllStringSubmatch(node.Source.Expression, -1) {
			matches, _ := filepath.Glob(p.resolve(quoted[1])) // What is no pattern is no path either.
			for _, match := range matches {
				add(guard{path: match, isData: true})
			}
		}
	}
	for file := range s.AllFiles() {
		add(guard{path: file.Path})
	}
	own := []string{
		"dbt_project.yml", "packages.yml", "profiles.yml", "runnel.yml", ".env", "~/.dbt", ".git", engine.StateDir, s.Project.PackagesDir,
	}
	for _, connection := range append([]data.Map{s.Project.Target.Connection}, s.Project.DatabaseFiles...) {
		own = append(own, p.databaseFiles(connection)...)
	}
	for _, name := range own {
		add(guard{path: name, whole: true})
	}
	return guarded
}

// besideDatabase are the endings of the logs and folders that engines keep next to a database's file.
var besideDatabase = []string{"", ".wal", ".tmp", ".files", "-wal", "-shm", "-journal"}

// fileScheme starts a path such as sqlite:raw.db, which DuckDB attaches.
var fileScheme = regexp.MustCompile(`^(\w\w+:)+`)

// databaseFiles lists the local files and folders in which a profile's target keeps its data.
func (p *places) databaseFiles(connection data.Map) (all []string) {
	files, schemas := []string{connection.String("path")}, connection.Map("schemas_and_paths")
	for _, entry := range schemas {
		files = append(files, data.String(entry.Value))
	}
	if main := schemas.String("main"); main != "" {
		folder := cmp.Or(connection.String("schema_directory"), filepath.Dir(main))
		entries, _ := os.ReadDir(p.resolve(folder)) // A folder that is not there holds no schema.
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".db") {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	for _, attached := range data.List(connection.Get("attach")) {
		fields, _ := attached.(data.Map)
		files, all = append(files, fields.String("path")), append(all, fields.Map("options").String("data_path"))
	}
	for _, file := range files {
		if file == "" {
			continue
		}
		for _, ending := range besideDatabase {
			all = append(all, fileScheme.ReplaceAllString(file, "")+ending)
		}
	}
	return all
}

// errGuarded marks a file that a source reads, which TRUNCATE and DESTROY pass over.
var errGuarded = errors.New("a source reads it")

// permit refuses to write over, or to remove, the project's own files, and to remove the top of any store.
func (p *places) permit(place storage.Place, removes bool) error {
	if !place.IsLocal() {
		if removes && strings.Trim(place.Path, "./") == "" {
			return fmt.Errorf("%s is the top of its storage, which a job never deletes", place.Label)
		}
		return nil
	}
	at := realPath(place.Path)
	g := p.guarded()[at]
	for above := at; g.path == "" && above != filepath.Dir(above); above = filepath.Dir(above) {
		if outer := p.guarded()[filepath.Dir(above)]; outer.whole {
			g = outer
		}
	}
	switch {
	case g.path == "", g.isData && !removes:
		return nil
	case g.isData:
		return fmt.Errorf("%s is never deleted, because %w (%s)", place.Label, errGuarded, g.path)
	}
	return fmt.Errorf("%s is never written or deleted by a job, because %s belongs to the project", place.Label, g.path)
}
