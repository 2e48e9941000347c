package dbt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// LockFile pins the packages that were installed.
const LockFile = "package-lock.yml"

// PackageFiles are the files that may list a project's packages; the first that does counts.
var PackageFiles = []string{"packages.yml", "dependencies.yml"}

// dependency is one entry of a package list.
type dependency struct {
	// source is the entry's kind, such as "git", and address its value.
	source, address string
	at              text.Location
}

// packageFinder walks from the root's list of packages, and then takes in whatever else is installed.
type packageFinder struct {
	*reader
	expander *setup.Expander
	found    []*pack
	// absent are the dependencies that no local folder answers.
	absent []dependency
}

// findPackages returns the root, then the other packages by name.
func (r *reader) findPackages(expander *setup.Expander) []*pack {
	f := packageFinder{reader: r, expander: expander, found: []*pack{r.root}}
	f.readList(r.root)
	for _, name := range r.Files.Folders(r.Project().PackagesDir) {
		dir := path.Join(r.Project().PackagesDir, name)
		if resolved, exists := r.Files.Resolve(dir); exists {
			parent, _ := r.Files.Resolve(r.Project().PackagesDir)
			f.add(resolved, resolved == path.Join(parent, name))
		}
	}
	f.reportMissing()
	slices.SortFunc(f.found[1:], func(a, b *pack) int { return strings.Compare(a.Name, b.Name) })
	return f.found
}

// add takes in the package in a folder, and reports whether there is one.
func (f *packageFinder) add(dir string, downloaded bool) bool {
	if slices.ContainsFunc(f.found, func(p *pack) bool { return p.Dir == dir }) {
		return true
	}
	file := f.YAML(path.Join(dir, ProjectFile), ProjectSchema)
	name := f.expander.Text(file.Get("name"))
	if name != "" && !slices.ContainsFunc(f.found, func(p *pack) bool { return p.Name == name }) {
		pkg := &pack{Package: &project.Package{Name: name, Dir: dir, Downloaded: downloaded}, file: file}
		f.found = append(f.found, pkg)
		f.readList(pkg)
	}
	return name != ""
}

func (f *packageFinder) readList(pkg *pack) {
	var entries []*yamldoc.Node
	for _, name := range PackageFiles {
		file := f.YAML(path.Join(pkg.Dir, name), PackagesSchema)
		if entries == nil {
			entries = file.Get("packages").Items()
		}
		for _, upstream := range file.Get("projects").Items() {
			f.Project().UpstreamProjects = append(f.Project().UpstreamProjects, upstream.Get("name").String())
		}
	}
	for _, entry := range entries {
		for _, source := range [...]string{"package", "git", "private", "tarball", "local"} {
			if written := entry.Get(source); written != nil {
				f.require(pkg, source, written)
			}
		}
	}
}

func (f *packageFinder) require(from *pack, source string, written *yamldoc.Node) {
	address := written.String()
	if source == "local" {
		// An address may hold a token, so only a local one is rendered.
		address = f.expander.Text(written)
		if dir, exists := f.Files.Resolve(setup.Join(from.Dir, address)); exists && f.add(dir, from.Downloaded) {
			return
		}
	}
	wanted := dependency{source: source, address: address}
	if from == f.root {
		wanted.at = written.Location()
	}
	if !slices.ContainsFunc(f.absent, func(d dependency) bool { return d.name() == wanted.name() }) {
		f.absent = append(f.absent, wanted)
	}
}

// name is the package's name for the hub, and a guess at it for other sources.
func (d dependency) name() string {
	last, _, _ := strings.Cut(path.Base(setup.Clean(d.address)), "?")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(last, ".git"), ".tar.gz"), "-", "_")
}

func (d dependency) isAnsweredBy(pkg *pack) bool {
	name := strings.ToLower(d.name())
	return strings.EqualFold(name, pkg.Name) || strings.EqualFold(name, path.Base(pkg.Dir)) || name == "dbt_"+pkg.Name
}

// reportMissing gives one diagnostic for all the packages that are not installed.
func (f *packageFinder) reportMissing() {
	unclaimed := 0
	for _, pkg := range f.found[1:] {
		before := len(f.absent)
		f.absent = slices.DeleteFunc(f.absent, func(d dependency) bool { return d.isAnsweredBy(pkg) })
		if len(f.absent) == before && pkg.Downloaded {
			unclaimed++
		}
	}
	// A repository need not be named as its package is, so a package that nothing claimed may answer it.
	missing := slices.DeleteFunc(f.absent, func(d dependency) bool {
		if d.source == "package" || unclaimed == 0 {
			return false
		}
		unclaimed--
		return true
	})
	if len(missing) == 0 {
		return
	}
	p := f.Project()
	var at text.Location
	for _, d := range missing {
		p.MissingPackages, at = append(p.MissingPackages, d.name()), cmp.Or(at, d.at)
	}
	phrase := "The package '%s' is not installed"
	if len(missing) > 1 {
		phrase = "The packages '%s' are not installed"
	}
	// dbt refuses to run only when the root's own list is not met.
	severity := diag.Error
	if at.File == "" {
		severity = diag.Warning
	}
	f.Report(diag.Errorf(diag.MissingPackage, at, phrase, strings.Join(p.MissingPackages, "', '")).
		WithSeverity(severity).WithHelp("Run `runnel deps`."))
}
