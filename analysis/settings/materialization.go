package settings

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
)

func (r *reader) checkMaterialization() {
	how := r.node.Materialization()
	switch {
	case !r.node.IsWritten():
	case r.node.Python:
		r.unsupported("", "Python models")
	case len(r.config.Unsupported()) > 0:
		r.unsupported("", strings.Join(r.config.Unsupported(), ", "))
	case r.node.Kind == project.Model && !how.IsBuiltIn():
		r.refuseMaterialization(string(how))
	case r.definesMaterialization(string(how), r.overridingPackages()):
		r.unsupported("materialized", "the project's own version of the materialization '"+string(how)+"'")
	}
}

// refuseMaterialization tells a slip of the finger from a materialization of an adapter, a package or the project.
func (r *reader) refuseMaterialization(name string) {
	choices := words(project.BuiltInMaterializations)
	if r.mayBeSlip(name, choices) && !r.definesMaterialization(name, r.snapshot.Project.Packages) {
		r.wrongWord(Invalid, "materialized", name, choices)
		return
	}
	r.unsupported("materialized", "the materialization '"+name+"'")
}

// mayBeSlip reports whether a word is nearly one of the choices, and no package that is missing could define it.
func (r *reader) mayBeSlip(word string, choices []string) bool {
	return len(r.snapshot.Project.MissingPackages) == 0 && diag.IsSlip(strings.ToLower(word), slices.Values(choices))
}

// overridingPackages are those whose materializations take the place of dbt's own.
func (r *reader) overridingPackages() []*project.Package {
	p := r.snapshot.Project
	if p.Flags.Bool("require_explicit_package_overrides_for_builtin_materializations", true) {
		return p.Packages[:1]
	}
	return p.Packages
}

// ownPackages are those in which the node's template finds a macro by its bare name.
func (r *reader) ownPackages() []*project.Package {
	return []*project.Package{r.node.Package, r.snapshot.Project.Root()}
}

func (r *reader) definesMaterialization(name string, packages []*project.Package) bool {
	prefix := "materialization_" + name + "_"
	return r.definesMacro(prefix+"default", packages) || r.definesMacro(prefix+r.snapshot.Project.Target.Adapter, packages)
}

func (r *reader) definesMacro(name string, packages []*project.Package) bool {
	return slices.ContainsFunc(packages, func(pkg *project.Package) bool { return r.snapshot.Macros.Find(pkg, pkg.Name, name) != nil })
}
