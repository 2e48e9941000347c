package render

import (
	"maps"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/template/jinja"
)

// MetadataPrefix starts the names of the environment variables that dbt copies into its artifacts.
const MetadataPrefix = "DBT_ENV_CUSTOM_ENV_"

func variable(r *renderer, c *jinja.Call) jinja.Value {
	key := c.Need(0, "var_name")
	if unknown := c.UnknownIn(key); unknown != nil {
		return unknown
	}
	name := c.Str(key)
	value, found := r.lookupVariable(name)
	switch value := value.(type) {
	case string:
		if jinja.HasTags(value) {
			return include(c.State, value)
		}
	case []any, data.Map:
		if r.trial != nil {
			return r.spoilTrial() // A resource's template may have changed it.
		}
		shared, _ := r.cached("var "+name, func() (jinja.Value, bool) { return jinja.FromData(value), true })
		return shared
	}
	if found {
		return jinja.FromData(value)
	}
	if fallback, given := c.Lookup(1, "default"); given {
		return fallback
	}
	if r.metUnsetVar = true; r.unsetVarIsNone {
		return nil
	}
	d, place := named(c.State, diag.UnknownVar, name, "Unknown var '%s'", name)
	d.Help = "Set it under 'vars' in the project file or with --vars, or give a default."
	return report(c.State, d.Suggest(name, place, func(yield func(string) bool) {
		for _, entry := range r.scope.Vars {
			if !yield(entry.Key) {
				return
			}
		}
	}))
}

func (r *renderer) lookupVariable(name string) (any, bool) {
	if value, found := r.overrides().Vars.Lookup(name); found {
		return value, true
	}
	return r.scope.Vars.Lookup(name)
}

func hasVariable(r *renderer, c *jinja.Call) jinja.Value {
	_, found := r.lookupVariable(c.Text(0, "var_name", ""))
	return found
}

func environmentVariable(r *renderer, c *jinja.Call) jinja.Value {
	key := c.Need(0, "var")
	if unknown := c.UnknownIn(key); unknown != nil {
		return unknown
	}
	name := c.Str(key)
	isSecret := IsSecret(name)
	if isSecret && !r.scope.Secrets {
		d, _ := named(c.State, diag.JinjaError, name, "The secret '%s' may be used only in profiles.yml and packages.yml", name)
		return report(c.State, d)
	}
	if value, found := r.overrides().Env.Lookup(name); found {
		return jinja.FromData(value)
	}
	if value, found := r.scope.Env[name]; found {
		if isSecret {
			r.secret = name
		}
		return value
	}
	if fallback, given := c.Lookup(1, "default"); given {
		return fallback
	}
	return &jinja.Unknown{Reason: "the environment variable " + name + " is not set"}
}

func (r *renderer) metadataVariables() jinja.Value {
	variables := jinja.NewDict()
	for _, name := range slices.Sorted(maps.Keys(r.scope.Env)) {
		if key, found := strings.CutPrefix(name, MetadataPrefix); found {
			variables.Set(key, r.scope.Env[name])
		}
	}
	return variables
}
