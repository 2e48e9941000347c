package dbt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
)

// use is what a resource folder holds.
type use uint8

const (
	models use = iota
	seeds
	snapshots
	analyses
	macros
	tests
	functions
	docs
	genericTests
	fixtures
	// scripts are run by hand to create functions. dbt does not read them.
	scripts
)

type folder struct {
	pkg *pack
	use use
	// withDocs says that Markdown here holds docs blocks.
	withDocs bool
}

// pathKeys give, for each use, the project file's key, its older name and its default.
var pathKeys = [...]struct{ key, oldKey, standard string }{
	models:    {"model-paths", "source-paths", ""},
	seeds:     {"seed-paths", "data-paths", "seeds"},
	snapshots: {"snapshot-paths", "", "snapshots"},
	analyses:  {"analysis-paths", "", "analyses"},
	macros:    {"macro-paths", "", "macros"},
	tests:     {"test-paths", "", "tests"},
	functions: {"function-paths", "", "functions"},
	docs:      {"docs-paths", "", ""},
}

func (r *reader) addFolders(expander *setup.Expander, pkg *pack) {
	add := func(dir string, use use) {
		r.folders[dir] = append(r.folders[dir], folder{pkg, use, use == docs || pkg.file.Get("docs-paths") == nil})
	}
	for i := range pathKeys {
		for _, written := range r.pathsOf(expander, pkg, use(i)) {
			dir := setup.Join(pkg.Dir, written)
			if add(dir, use(i)); use(i) == tests {
				add(path.Join(dir, "generic"), genericTests)
				add(path.Join(dir, "fixtures"), fixtures)
			}
		}
	}
	if pkg == r.root {
		r.folders["udfs"] = append(r.folders["udfs"], folder{pkg: pkg, use: scripts})
	}
	if patterns, found := r.ReadText(path.Join(pkg.Dir, ".dbtignore")); found {
		pkg.ignored = parseIgnoreList(patterns)
	}
}

func (r *reader) pathsOf(expander *setup.Expander, pkg *pack, use use) []string {
	keys := pathKeys[use]
	for _, key := range [...]string{keys.key, keys.oldKey} {
		if written := pkg.file.Get(key); written != nil {
			return data.Strings(expander.Value(written))
		}
	}
	if use == models {
		return r.flavor.ModelPaths
	}
	return strings.Fields(keys.standard)
}

// Folders is part of project.Reader.
func (r *reader) Folders() []string { return slices.Sorted(maps.Keys(r.folders)) }

// Role is part of project.Reader.
func (r *reader) Role(file string) (project.Role, *project.Package) {
	in, _, found := r.locate(file)
	switch extension := setup.Extension(r.withoutJinjaSuffix(file)); {
	case !found:
		return project.Unrelated, nil
	case extension == ".sql" && (in.use == macros || in.use == genericTests):
		return project.Macros, in.pkg.Package
	case extension == ".csv" && in.use == seeds:
		return project.SeedData, in.pkg.Package
	}
	return project.Declarations, in.pkg.Package
}

// locate finds the nearest resource folder that takes a file, and the file's path below it.
func (r *reader) locate(file string) (in folder, below string, found bool) {
	if setup.IsScratch(file) {
		return in, "", false
	}
	extension := setup.Extension(r.withoutJinjaSuffix(file))
	for end := len(file); end > 0; {
		end = strings.LastIndexByte(file[:end], '/')
		dir := "."
		if below = file[end+1:]; end >= 0 {
			dir = file[:end]
		}
		for _, in := range r.folders[dir] {
			if in.takes(extension) {
				return in, below, !in.pkg.ignores(file) && (dir != in.pkg.Dir || r.isLoose(below))
			}
		}
	}
	return in, "", false
}

// withoutJinjaSuffix turns orders.sql.j2 into orders.sql, in a project whose flag allows such names.
func (r *reader) withoutJinjaSuffix(file string) string {
	switch setup.Extension(file) {
	case ".j2", ".jinja", ".jinja2":
		inner := strings.TrimSuffix(file, path.Ext(file))
		isTemplate := setup.Extension(inner) == ".sql" || setup.Extension(inner) == ".md"
		if isTemplate && r.Project().Flags.Bool("allow_jinja_file_extensions", false) {
			return inner
		}
	}
	return file
}

func (f folder) takes(extension string) bool {
	switch extension {
	case ".yml", ".yaml":
		return f.use < docs
	case ".md":
		return f.withDocs
	case ".sql":
		return f.use != seeds && f.use != docs
	case ".csv":
		return f.use == seeds || f.use == fixtures
	}
	return extension == ".py" && (f.use == models || f.use == functions)
}

// isLoose reports whether a file is a resource, where a package's own folder is a resource folder.
func (r *reader) isLoose(below string) bool {
	top, _, nested := strings.Cut(below, "/")
	if !nested {
		return !r.IsSettings(below) && below != ProjectFile && below != profilesFile
	}
	return top[0] != '.' && top != "target" && top != r.Project().PackagesDir
}

func (p *pack) ignores(file string) bool {
	return p.ignored.ignores(strings.TrimPrefix(file, p.Dir+"/"))
}
