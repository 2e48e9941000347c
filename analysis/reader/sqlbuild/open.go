// Package sqlbuild reads SQLBuild projects. It rewrites their SQL into Jinja, so nothing after it knows their syntax.
package sqlbuild

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

const (
	projectFile = "sqlbuild_project.toml"
	localFile   = "sqlbuild_local.toml"
)

// Layout opens SQLBuild projects.
var Layout = project.Layout{Marker: projectFile, Open: open}

type reader struct {
	*setup.Loader
	// file is the project file with the local one laid over it, and target the active target's table.
	file, target *yamldoc.Node
	// Enums and constants are macros in packages of their own, which keeps their names apart.
	enums, constants *project.Package
}

func open(files project.Files, options project.Options) project.Reader {
	r := &reader{Loader: setup.NewLoader(files, options, "sqlbuild", projectFile)}
	for _, name := range [...]string{projectFile, localFile} {
		if content, found := r.ReadText(name); found {
			var problems []diag.Diagnostic
			r.file, problems = readTOML(name, content, r.file)
			r.File(name).Diagnostics = problems
		}
	}
	if !r.hasErrors() {
		r.Report(projectSchema.Validate(r.file)...)
	}
	p := r.Project()
	p.Name = cmp.Or(r.file.Get("name").String(), setup.Unnamed)
	name, problem := r.chooseTarget()
	root := &project.Package{Name: p.Name, Dir: ".", Vars: setup.Overlay(r.file.Get("vars").Map(), r.target.Get("vars").Map(), options.Vars)}
	r.constants, r.enums = &project.Package{Name: "const", Dir: "."}, &project.Package{Name: "enum", Dir: "."}
	p.Packages = []*project.Package{root, r.constants, r.enums}
	r.ReadSettings()
	r.UseTarget(r.connection(name, problem))
	r.UseOutput("target", text.Location{}, "")
	r.ReadSelectors(&setup.Expander{})
	r.ReadCatalogs("")
	r.File(projectFile).Macros = exactSchemas()
	p.Authoring = r.authoring()
	return r
}

func (r *reader) hasErrors() bool {
	return slices.ContainsFunc(r.Settings(), func(f *project.File) bool { return diag.HasErrors(f.Diagnostics) })
}

// exactSchemas is a macro that uses a model's schema as it is, where dbt's adds it to the target's.
func exactSchemas() text.Excerpt {
	const macro = "{% macro generate_schema_name(schema, node) %}{{ schema or target.schema }}{% endmacro %}"
	return text.Excerpt{File: projectFile, Text: macro, Pieces: []text.Piece{{}}}
}

// defaultTarget is the name of the target that the files pick, or nil.
func (r *reader) defaultTarget() *yamldoc.Node {
	return cmp.Or(r.file.Get("target"), r.file.Get("default_target"))
}

func (r *reader) chooseTarget() (name, problem string) {
	asked, written, targets := r.Project().Options.Target, r.defaultTarget(), r.file.Get("targets")
	name = cmp.Or(asked, written.String())
	mustExist := asked != "" || name != "" && targets != nil
	if r.target = targets.Get(name); r.target == nil && mustExist {
		problem = fmt.Sprintf("There is no target '%s'; there are: %s", name, setup.KeysOf(targets))
		r.Report(diag.Errorf(diag.BadValue, written.Location(), "%s", problem))
	}
	return name, problem
}

// connection translates the active connection into a dbt profile's keys.
func (r *reader) connection(name, problem string) setup.Connection {
	c := setup.Connection{Profile: r.Project().Name, Name: name, Problem: problem}
	c.Targets, c.Default = r.file.Get("targets"), r.defaultTarget().String()
	table := cmp.Or(r.target.Get("connection"), r.file.Get("connection"))
	if named := table; named.Is(yamldoc.String) {
		if table = r.file.Get("connections").Get(named.Text); table == nil {
			c.Problem = fmt.Sprintf("There is no connection '%s'; there are: %s", named.Text, setup.KeysOf(r.file.Get("connections")))
			r.Report(diag.Warningf(diag.BadValue, named.Location(), "%s", c.Problem).WithHelp("Add it here or to " + localFile + "."))
		}
	}
	if r.hasErrors() {
		c.Problem = cmp.Or(c.Problem, "the project's settings have an error")
	}
	c.Settings, c.Shown = r.profileEntry(table, true), r.profileEntry(table, false)
	return c
}

func (r *reader) profileEntry(table *yamldoc.Node, secrets bool) data.Map {
	entry, _ := r.interpolated(table, secrets).(data.Map)
	adapter := strings.ToLower(cmp.Or(r.file.Get("adapter").String(), duckdb.Dialect.Name))
	entry = entry.With("type", adapter)
	if withFile := dialects.Adapter(adapter).WithFile; withFile != nil {
		entry = withFile(entry, setup.EmbeddedFile(r.Project().Name))
	}
	for _, key := range [...]string{"database", "schema"} {
		if r.targetDecides(key) {
			entry = entry.With(key, r.interpolated(r.target.Get(key), secrets))
		}
	}
	threads := cmp.Or(r.target.Get("concurrency"), r.file.Get("settings").Get("concurrency"))
	return entry.With("threads", threads.Data())
}

// targetDecides reports whether the target's database or schema replaces that of every model.
func (r *reader) targetDecides(key string) bool {
	written := r.target.Get(key).String()
	return written != "" && written != "preserve" && !strings.Contains(written, "${CTX:")
}

// fileKind is what a file holds.
type fileKind uint8

const (
	unrelated fileKind = iota
	model
	sources
	seedData
	seedEntries
	enums
	constants
	genericAudit
	singularAudit
)

var topFolders = []string{"models", "sources", "seeds", "audits", "enums", "constants"}

// Folders is part of project.Reader. Later releases keep the same folders under sql/.
func (r *reader) Folders() []string { return append(slices.Clone(topFolders), "sql") }

// classify also returns the file's path below its top folder.
func classify(file string) (holds fileKind, below string) {
	top, below, _ := strings.Cut(strings.TrimPrefix(file, "sql/"), "/")
	extension := setup.Extension(file)
	switch {
	case !slices.Contains(topFolders, top) || setup.IsScratch(file):
		return unrelated, below
	case top == "seeds" && extension == ".csv":
		return seedData, below
	case setup.IsYAML(file):
		return map[string]fileKind{"sources": sources, "seeds": seedEntries}[top], below
	case extension != ".sql":
		return unrelated, below
	}
	scoped := top != "models"
	for folder := range strings.SplitSeq(path.Dir(top+"/"+below), "/") {
		switch name := strings.TrimPrefix(folder, "_"); {
		case name == "enums":
			return enums, below
		case name == "constants":
			return constants, below
		case name == "macros", scoped && (name == "hooks" || name == "schemas"):
			return unrelated, below
		case scoped && name == "generic":
			return genericAudit, below
		case scoped && name == "singular":
			return singularAudit, below
		}
		scoped = scoped || folder == "_sqlbuild"
	}
	if scoped {
		return unrelated, below
	}
	return model, below
}

// Role is part of project.Reader.
func (r *reader) Role(file string) (project.Role, *project.Package) {
	switch holds, _ := classify(file); holds {
	case unrelated:
		return project.Unrelated, nil
	case seedData:
		return project.SeedData, r.Project().Root()
	case enums:
		return project.Declarations, r.enums
	case constants:
		return project.Declarations, r.constants
	}
	return project.Declarations, r.Project().Root()
}

// fileReader reads one file.
type fileReader struct {
	*reader
	file           *project.File
	content, below string
}

// Read is part of project.Reader.
func (r *reader) Read(file, content string) *project.File {
	holds, below := classify(file)
	f := &fileReader{r, &project.File{Path: file}, content, below}
	switch holds {
	case model:
		f.readModel()
	case sources:
		f.readEntries("sources", sourcesSchema, f.readSource)
	case seedEntries:
		f.readEntries("seeds", seedsSchema, f.readSeed)
	case seedData:
		f.declare(project.Seed, setup.Stem(file), text.Location{File: file}).Config = r.placed(data.Map{{Key: "materialized", Value: "seed"}})
	case enums:
		f.readValues("ENUM", enumSchema, f.enumBody)
	case constants:
		f.readValues("CONSTANT", constantSchema, f.constantBody)
	case genericAudit:
		f.readGenericAudit()
	case singularAudit:
		f.readSingularAudit()
	}
	return f.file
}

func (f *fileReader) declare(kind project.Kind, name string, at text.Location) *project.Resource {
	root := f.Project().Root()
	resource := &project.Resource{Kind: kind, Package: root, Name: name, FQN: setup.FQN(root.Name, f.below, name), Location: at, Properties: &project.Properties{}}
	f.file.Resources = append(f.file.Resources, resource)
	return resource
}

func (f *fileReader) report(problems ...diag.Diagnostic) {
	f.file.Diagnostics = append(f.file.Diagnostics, problems...)
}

// Complete is part of project.Reader. Only seeds have patches.
func (r *reader) Complete(declared *project.Resource, patch *project.Patch) *project.Resource {
	if patch == nil || declared.Kind != project.Seed {
		return declared
	}
	seed := *declared
	config, _ := patch.Detail.(project.Config)
	seed.Properties, seed.Config = patch.Properties, seed.Config.Merge(config.Map)
	return &seed
}
