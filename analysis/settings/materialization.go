package settings

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
)

// innerMacros write the statements of dbt's materializations. Runnel writes its own, so it can't follow a project's version of one.
var innerMacros = map[project.Materialization][]string{
	project.AsView:        {"create_view_as", "get_create_view_as_sql"},
	project.AsTable:       {"create_table_as", "get_create_table_as_sql"},
	project.AsIncremental: {"create_table_as", "get_create_table_as_sql", "process_schema_changes"},
	project.AsSnapshot:    {"create_table_as", "build_snapshot_table", "snapshot_staging_table", "snapshot_merge_sql", "snapshot_hash_arguments"},
	project.AsSeed:        {"create_csv_table", "reset_csv_table", "load_csv_rows"},
	project.AsExternal:    {"external_location", "write_to_file"},

	project.AsMaterializedView: {"get_create_materialized_view_as_sql", "refresh_materialized_view"},
}

func (r *reader) checkMaterialization() {
	how, target := r.node.Materialization(), &r.snapshot.Project.Target
	isOurs := r.node.Kind != project.Model || how.IsBuiltIn() || slices.Contains(target.Facts().Materializations, string(how))
	switch {
	case !r.node.IsWritten():
	case len(r.config.Unsupported()) > 0:
		r.unsupported("", strings.Join(r.config.Unsupported(), ", "))
	case r.node.Python:
		r.needsDbt("", "Python models")
	case len(FunctionsCalled(r.snapshot, r.node)) > 0:
		r.needsDbt("", "function()")
	case !isOurs && how.IsForSomeEngines() && !r.definesMaterialization(string(how), r.snapshot.Project.Packages):
		r.unsupported("materialized", "the materialization '"+string(how)+"' on "+target.Adapter+", and nor does dbt")
	case !isOurs:
		r.refuseMaterialization(string(how))
	case r.definesMaterialization(string(how), r.overridingPackages()):
		r.needsDbt("materialized", "the project's own version of the materialization '"+string(how)+"'")
	case r.config.Own("cursor") == nil: // dbt could not build a cursor model, so its macros were not written for one.
		if at := slices.IndexFunc(innerMacros[how], r.snapshot.Macros.Overrides); at >= 0 {
			r.needsDbt("materialized", "the project's own version of the macro "+innerMacros[how][at])
		}
	}
}

// refuseMaterialization tells a slip of the finger from a materialization of an adapter, a package or the project.
func (r *reader) refuseMaterialization(name string) {
	choices := words(project.BuiltInMaterializations)
	if r.mayBeSlip(name, choices) && !r.definesMaterialization(name, r.snapshot.Project.Packages) {
		r.wrongWord(Invalid, "materialized", name, choices)
		return
	}
	r.needsDbt("materialized", "the materialization '"+name+"'")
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
