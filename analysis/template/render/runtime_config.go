package render

import (
	"runnel/analysis/data"
	"runnel/analysis/template/jinja"
)

// runtimeConfig is dbt's object for the whole project. No manual has it, but packages reach it as builtins.ref.config
// and adapter.config, to read their own version and the project's vars.
func runtimeConfig() *module { return &module{name: "RuntimeConfig", other: runtimeSetting} }

func runtimeSetting(s *jinja.State, name string) (jinja.Value, bool) {
	r := rendererOf(s)
	switch name {
	case "project_name":
		return r.project.Name, true
	case "version":
		return orNone(r.project.Root().Version), true
	case "target_name", "profile_name", "threads":
		return s.Attr(r.target(), name), true
	case "quoting":
		return policyDict(r.project.Quoting, true), true
	case "cli_vars":
		return dictFrom(r.project.Options.Vars), true
	case "vars":
		return &module{name: "VarProvider", attrs: map[string]jinja.Value{"to_dict": constant(dictFrom(r.project.Root().Vars))}}, true
	case "args":
		return r.ofRun("the command line", r.invocationArguments), true
	case "dependencies":
		var packages data.Map
		for _, pkg := range r.project.Packages {
			packages = append(packages, data.Entry{Key: pkg.Name, Value: data.Of("project_name", pkg.Name, "version", orNone(pkg.Version))})
		}
		return dictFrom(packages), true
	}
	return unsupported("the project's config." + name), true
}

// withRuntimeConfig makes ref or source, which have it as an attribute.
func withRuntimeConfig(name string, call *jinja.Func) *module {
	return &module{name: name, call: call, other: func(_ *jinja.State, attr string) (jinja.Value, bool) {
		if attr == "config" {
			return runtimeConfig(), true
		}
		return unsupported(name + "." + attr), true
	}}
}
