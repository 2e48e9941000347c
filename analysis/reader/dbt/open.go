// Package dbt reads projects that are laid out as dbt's are.
package dbt

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// ProjectFile marks a dbt project or package.
const ProjectFile = "dbt_project.yml"

// Flavor is what may differ in a layout that follows dbt's.
type Flavor struct {
	Name, Marker string
	// Schema describes the marker.
	Schema *yamldoc.Schema
	// ModelPaths are the folders of models and sources when the marker names none.
	ModelPaths []string
	// OutputSubfolder keeps our output apart from that of the layout's own tool.
	OutputSubfolder string
	// Semantics reads the semantic models and metrics in a properties file. fqn is the package and the folders.
	Semantics func(pkg *project.Package, fqn []string, root *yamldoc.Node) ([]*project.Resource, []diag.Diagnostic)
}

// Standard is dbt's own layout.
var Standard = Flavor{Name: "dbt", Marker: ProjectFile, Schema: ProjectSchema, ModelPaths: []string{"models"}, OutputSubfolder: "runnel"}

// Layout opens projects of this flavor.
func (f Flavor) Layout() project.Layout {
	return project.Layout{Marker: f.Marker, PackageFolders: f.packageFolders, Open: func(files project.Files, options project.Options) project.Reader {
		r := &reader{
			Loader: setup.NewLoader(files, options, f.Name, f.Marker), flavor: f,
			packages: map[*project.Package]*pack{}, folders: map[string][]folder{},
		}
		r.open()
		return r
	}}
}

// packageFolders are the one that the project file names, and the default of dbt before 1.0.
func (f Flavor) packageFolders(files project.Files) []string {
	content, _ := files.Read(f.Marker)
	file, _ := yamldoc.Parse(f.Marker, content)
	return []string{packagesDir(&setup.Expander{}, file), "dbt_modules"}
}

func packagesDir(expander *setup.Expander, file *yamldoc.Node) string {
	return setup.Clean(cmp.Or(expander.Text(file.Get("packages-install-path")), "dbt_packages"))
}

type reader struct {
	*setup.Loader
	flavor   Flavor
	root     *pack
	packages map[*project.Package]*pack
	// folders are the resource folders of all packages, by path.
	folders map[string][]folder
	// sharedVars are those of vars.yml, which stand in for those of the root's project file.
	sharedVars data.Map
}

// pack is a package with what its project file says.
type pack struct {
	*project.Package
	file    *yamldoc.Node
	configs map[project.Kind]*configTree
	ignored ignoreList
}

func (r *reader) open() {
	p := r.Project()
	file := r.YAML(r.Marker, r.flavor.Schema)
	r.sharedVars = r.readVarsFile(file)
	// A project file's templates see the vars of the command line and of vars.yml, and never its own.
	expander := &setup.Expander{Scope: render.Scope{
		Vars: setup.Overlay(r.sharedVars, p.Options.Vars), Env: p.Options.Env, Invocation: p.Options.Invocation,
	}}
	p.Name = cmp.Or(expander.Text(file.Get("name")), setup.Unnamed)
	r.root = &pack{Package: &project.Package{Name: p.Name, Dir: "."}, file: file}
	p.IsDbt, p.ConfigSchema = r.Marker == ProjectFile, configSchema
	r.ReadSettings()
	r.UseTarget(r.readProfile(expander))
	expander.Scope.Target, expander.Scope.ProjectName = p.Target.Public, p.Name

	r.readRootSettings(expander)
	for _, pkg := range r.findPackages(expander) {
		p.Packages, r.packages[pkg.Package] = append(p.Packages, pkg.Package), pkg
		pkg.Vars, pkg.RestrictsAccess = r.varsOf(pkg), expander.Bool(pkg.file.Get("restrict-access"), false)
		pkg.Version, pkg.configs = expander.Text(pkg.file.Get("version")), readConfigTrees(expander, pkg.file)
		r.addFolders(expander, pkg)
		r.addRunHooks(pkg)
	}
	p.Authoring, p.EnabledReadsTarget = r.authoring(), expander.EnabledReadsTarget
	r.FindSigns()
	r.ReadSelectors(expander)
	p.ReadsInvocation = p.ReadsInvocation || expander.ReadsInvocation
	r.Report(expander.Problems...)
	r.quietenDownloads()
}

// quietenDownloads drops the warnings about the settings of packages that the user can't edit.
func (r *reader) quietenDownloads() {
	for _, file := range r.Settings() {
		if slices.ContainsFunc(r.Project().Packages, func(p *project.Package) bool { return p.Downloaded && p.Dir == path.Dir(file.Path) }) {
			file.Diagnostics = slices.DeleteFunc(file.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
		}
	}
}

func (r *reader) readRootSettings(expander *setup.Expander) {
	p, file := r.Project(), r.root.file
	if flags := file.Get("flags"); flags != nil {
		p.Flags = expander.Map(flags)
	}
	p.Quoting = withQuoting(p.Quoting, expander.Map(file.Get("quoting")))
	p.Dispatch = map[string][]string{}
	for _, entry := range file.Get("dispatch").Items() {
		p.Dispatch[expander.Text(entry.Get("macro_namespace"))] = data.Strings(expander.Value(entry.Get("search_order")))
	}
	p.PackagesDir = packagesDir(expander, file)
	output := setup.Clean(cmp.Or(expander.Text(file.Get("target-path")), "target"))
	moved := setup.Clean(cmp.Or(p.Options.Variable("TARGET_PATH"), output))
	// The variable may come from the project's .env, which must not lead writes out of the project.
	if setup.IsInside(moved) {
		output = moved
	}
	r.UseOutput(output, file.Get("target-path").Location(), r.flavor.OutputSubfolder)
	r.ReadCatalogs(moved)
}

func withQuoting(quoting project.Quoting, settings data.Map) project.Quoting {
	return project.Quoting{
		Database:   settings.Bool("database", settings.Bool("project", quoting.Database)),
		Schema:     settings.Bool("schema", settings.Bool("dataset", quoting.Schema)),
		Identifier: settings.Bool("identifier", quoting.Identifier),
	}
}

func (r *reader) addRunHooks(pkg *pack) {
	for _, moment := range [...]string{"on-run-start", "on-run-end"} {
		for i, hook := range pkg.file.Get(moment).Items() {
			if hook.Is(yamldoc.Mapping) {
				hook = hook.Get("sql")
			}
			if !hook.Is(yamldoc.String) {
				continue
			}
			name := fmt.Sprintf("%s-%s-%d", pkg.Name, moment, i)
			file := r.File(hook.Location().File)
			file.Resources = append(file.Resources, &project.Resource{
				Kind: project.Operation, Package: pkg.Package, Name: name, FQN: []string{pkg.Name, "hooks", name},
				Location: hook.Location(), Template: hook.Excerpt(), Properties: &project.Properties{},
				Config: project.Config{Map: data.Map{{Key: "tags", Value: []any{moment}}}},
			})
		}
	}
}

// Read is part of project.Reader.
func (r *reader) Read(file, content string) *project.File {
	in, below, found := r.locate(file)
	if !found {
		return &project.File{Path: file}
	}
	p := r.Project()
	f := &fileReader{reader: r, pkg: in.pkg, below: below, file: &project.File{Path: file}}
	f.Scope = render.Scope{Target: p.Target.Public, Vars: in.pkg.Vars, Env: p.Options.Env, ProjectName: p.Name, Invocation: p.Options.Invocation}
	whole := text.Excerpt{File: file, Text: content}
	switch extension := setup.Extension(r.withoutJinjaSuffix(file)); {
	case setup.IsYAML(file):
		f.lastText = len(strings.TrimRightFunc(content, unicode.IsSpace))
		f.readProperties(content)
	case extension == ".md":
		f.readDocs(whole)
	case in.use == scripts:
	case in.use == functions:
		f.declareFunctionFile()
	case extension == ".py":
		f.readPython(whole)
	case in.use == fixtures:
		f.file.Fixture = f.stem()
	case in.use == snapshots:
		f.readSnapshots(whole)
	case in.use == seeds:
		f.declareFile(project.Seed)
	default:
		f.declareFile(sqlKinds[in.use]).Template = whole
	}
	f.file.Diagnostics, f.file.EnabledReadsTarget = slices.Concat(f.file.Diagnostics, f.Problems), f.EnabledReadsTarget
	f.file.ReadsInvocation = f.ReadsInvocation
	for _, resource := range f.file.Resources {
		if resource.Test != nil {
			r.complete(resource, nil)
		}
	}
	return f.file
}

var sqlKinds = map[use]project.Kind{models: project.Model, analyses: project.Analysis, tests: project.Test}

// fileReader reads one file.
type fileReader struct {
	setup.Expander
	reader *reader
	pkg    *pack
	// below is the file's path from its resource folder.
	below string
	file  *project.File
	// lastText is the offset at which only white space is left of a YAML file.
	lastText int
}

// declare adds a resource whose FQN ends in names, the last of which is its own.
func (f *fileReader) declare(kind project.Kind, at text.Location, names ...string) *project.Resource {
	below := f.below
	if kind == project.Analysis {
		below = path.Join("analysis", below)
	}
	resource := &project.Resource{
		Kind: kind, Package: f.pkg.Package, Name: names[len(names)-1], FQN: setup.FQN(f.pkg.Name, below, names...), Location: at,
		Written: project.Written{Path: below},
	}
	f.file.Resources = append(f.file.Resources, resource)
	return resource
}

// declareFile adds the resource that the whole file is.
func (f *fileReader) declareFile(kind project.Kind) *project.Resource {
	return f.declare(kind, text.Location{File: f.file.Path}, f.stem())
}

// stem is the file's name without its folder and extensions.
func (f *fileReader) stem() string { return setup.Stem(f.reader.withoutJinjaSuffix(f.file.Path)) }

func (f *fileReader) report(problem diag.Diagnostic) { f.Problems = append(f.Problems, problem) }
