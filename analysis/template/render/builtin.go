package render

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/sql/dialects"
	"runnel/analysis/template/jinja"
)

// Our versions of the macros that dbt itself supplies, and the names of the others. An adapter's are in its dialect's folder.
var (
	//go:embed builtin/*.sql
	builtinFiles embed.FS
	//go:embed builtin/unsupported_macros.txt
	unsupportedMacros string
)

var builtinMacros = sync.OnceValue(func() map[string]*Macro {
	macros := map[string]*Macro{}
	add := func(content string) {
		for _, macro := range ParseMacros(nil, "", content).Macros {
			macros[macro.Name] = macro
		}
	}
	paths, _ := fs.Glob(builtinFiles, "builtin/*.sql")
	for _, path := range paths {
		content, _ := builtinFiles.ReadFile(path)
		add(string(content))
	}
	for _, d := range dialects.All {
		add(d.Dbt.Macros)
	}
	return macros
})

// builtins are the names under `dbt`. Each default__x brings an x that dispatches.
var builtins func() map[string]jinja.Value

func init() {
	builtins = sync.OnceValue(func() map[string]jinja.Value {
		values := map[string]jinja.Value{"is_incremental": function(isIncremental)}
		for name, macro := range builtinMacros() {
			values[name] = macro.Macro
			if bare, isDefault := strings.CutPrefix(name, "default__"); isDefault {
				values[bare] = &dispatcher{bare, macro.Definition}
			}
		}
		return values
	})
}

// BuiltinMacroNames lists the macros of dbt's own that Runnel has, in order.
func BuiltinMacroNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(builtins())), func(name string) bool {
		return strings.Contains(name, "__") || strings.HasPrefix(name, "_")
	})
}

// BuiltinMacro returns the general version of one of dbt's macros, for its parameters, or nil.
func BuiltinMacro(name string) *Macro {
	if macro := builtinMacros()["default__"+name]; macro != nil {
		return macro
	}
	return builtinMacros()[name]
}

// dispatcher is a built-in macro that hands its arguments, by position, to the adapter's or the project's version.
type dispatcher struct {
	name    string
	general *jinja.Definition
}

func (d *dispatcher) Call(c *jinja.Call) jinja.Value {
	for _, param := range d.general.Params[min(len(c.Args), len(d.general.Params)):] {
		value, given := c.Lookup(-1, param.Name.Name)
		if literal, isLiteral := param.Default.(*jinja.Literal); !given && isLiteral {
			value = literal.Value
		} else if !given {
			value = &jinja.Undefined{Name: param.Name.Name}
		}
		c.Args = append(c.Args, value)
		c.Kwargs = slices.DeleteFunc(c.Kwargs, func(k jinja.Kwarg) bool { return k.Name == param.Name.Name })
	}
	return c.Forward(rendererOf(c.State).dispatch(c.State, "dbt", d.name))
}

// otherBuiltins holds the names of the macros that Runnel lacks, each after its adapter's prefix.
var otherBuiltins = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	add := func(adapter, list string) {
		for name := range strings.FieldsSeq(list) {
			names[adapter+"__"+name] = true
		}
	}
	add("default", unsupportedMacros)
	for _, d := range dialects.All {
		for _, adapter := range d.Dbt.Adapters {
			add(adapter.Name, adapter.UnsupportedMacros)
		}
	}
	return names
})

// builtin finds a macro of dbt's own. One that Runnel lacks is Unknown, since the call is no mistake.
func (r *renderer) builtin(name string) (jinja.Value, bool) {
	if value, found := builtins()[name]; found {
		return value, true
	}
	bare := name
	for _, prefix := range r.macros.prefixes {
		bare = strings.TrimPrefix(bare, prefix)
	}
	if macro := BuiltinMacro(bare); macro != nil {
		return macro.Macro, true
	}
	lacks := func(prefix string) bool { return otherBuiltins()[prefix+bare] }
	if slices.ContainsFunc(r.macros.prefixes, lacks) || strings.HasPrefix(name, "materialization_") {
		return unsupported("dbt's macro " + name), true
	}
	return nil, false
}

func unsupported(what string) *jinja.Unknown {
	return &jinja.Unknown{Reason: what + " is not supported"}
}
