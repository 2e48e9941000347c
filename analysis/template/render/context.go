package render

import (
	"crypto/md5"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
)

// DbtVersion is the version of dbt whose behaviour Runnel follows.
const DbtVersion = "1.11.0"

// everywhere holds the names that YAML has too; inResources, those of models, tests and hooks alone.
var everywhere, inResources map[string]jinja.Value

func init() {
	everywhere = map[string]jinja.Value{
		"var":     &module{name: "var", call: lenientFunction(variable), attrs: map[string]jinja.Value{"has_var": function(hasVariable)}},
		"env_var": lenientFunction(environmentVariable), "doc": function(doc),
		"log": lenientFunction(logMessage), "print": lenientFunction(logMessage), "debug": constant(""),
		"tojson": jinja.NewFunc(toJSON), "fromjson": decoder(parseJSON), "toyaml": jinja.NewFunc(toYAML), "fromyaml": decoder(parseYAML),
		"set": orDefault(toSet), "set_strict": jinja.NewFunc(toSet), "zip": orDefault(zip), "zip_strict": jinja.NewFunc(zip),
		"local_md5": jinja.NewFunc(localMD5), "diff_of_two_dicts": unsupported("diff_of_two_dicts"),
		"dbt_version": DbtVersion, "thread_id": "MainThread",
		"flags":    &module{name: "flags", other: flag},
		"modules":  &module{name: "modules", attrs: map[string]jinja.Value{"re": reModule(), "datetime": datetimeModule(), "pytz": pytzModule(), "itertools": itertoolsModule()}},
		"context":  lookup{withMacros: true},
		"builtins": lookup{},
	}
	inResources = map[string]jinja.Value{
		"ref": withRuntimeConfig("ref", function(ref)), "source": withRuntimeConfig("source", function(source)),
		"config": configObject(), "adapter": adapterObject(), "api": apiObject(),
		"exceptions": exceptionsObject(), "runnel": runnelObject(), "render": function(renderString),
		"store_result": lenientFunction(storeResult), "store_raw_result": lenientFunction(storeResult), "load_result": function(loadResult),
		"write": constant(""), "metric": unsupported("metric()"), "function": unsupported("function()"),
		"validation": unsupported("validation"), "load_agate_table": unsupported("load_agate_table()"),
		"try_or_compiler_error": jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value {
			return c.Invoke(c.Need(1, "func"), c.Args[min(2, len(c.Args)):], c.Kwargs...)
		}),
		"defer_relation": nil, "sql": nil, "compiled_code": nil,
	}
}

// ContextNames lists the names that dbt gives every model, in order.
func ContextNames() []string {
	computed := []string{"target", "this", "model", "graph", "execute", "project_name", "schema", "database", "invocation_id",
		"run_started_at", "invocation_args_dict", "selected_resources", "dbt_metadata_envs"}
	names := slices.AppendSeq(slices.AppendSeq(append(computed, jinja.GlobalNames()...), maps.Keys(everywhere)), maps.Keys(inResources))
	slices.Sort(names)
	return names
}

// MemberNames lists the attributes of a context object, such as "adapter" or "modules.re", in order.
func MemberNames(path string) []string {
	object := &module{attrs: maps.Clone(everywhere)}
	maps.Copy(object.attrs, inResources)
	for part := range strings.SplitSeq(path, ".") {
		if object, _ = object.attrs[part].(*module); object == nil {
			return nil
		}
	}
	return slices.Sorted(maps.Keys(object.attrs))
}

func (r *renderer) contextValue(name string) (jinja.Value, bool) {
	value, found := r.findInContext(name)
	if r.trial != nil && value != nil && !slices.Contains(sameForEveryResource, name) {
		return r.spoilTrial(), true
	}
	return value, found
}

func (r *renderer) findInContext(name string) (jinja.Value, bool) {
	if r.Run != nil {
		if results, isResults := r.Run.Variables[name].(Results); isResults {
			return r.resultList(results), true
		} else if value, found := r.Run.Variables[name]; found {
			return jinja.FromData(value), true
		}
	}
	if value, found := everywhere[name]; found {
		return value, true
	}
	switch name {
	case "target":
		return r.target(), r.scope.Target != nil
	case "project_name":
		return r.scope.ProjectName, true
	case "invocation_id":
		return r.ofRun("the id of the run", func() jinja.Value { return r.invocation().ID }), true
	case "run_started_at":
		return r.now(utc), true
	case "invocation_args_dict":
		return r.ofRun("the command line", r.invocationArguments), true
	}
	if r.pass == expanding {
		return nil, false
	}
	if value, found := inResources[name]; found {
		return value, true
	}
	return r.resourceValue(name)
}

// connectionKeys are what warehouses' targets have beyond the common keys.
var connectionKeys = strings.Fields("user role warehouse account host port dbname project dataset location catalog http_path")

func (r *renderer) target() jinja.Value {
	r.readTarget = true
	target := jinja.FromData(r.scope.Target).(*jinja.Dict)
	if r.project == nil || !r.project.Target.Implicit || r.warehouse() != nil {
		return target
	}
	for _, key := range connectionKeys {
		if _, found := target.Field(key); !found {
			target.Set(key, unknownTarget(key))
		}
	}
	if r.doubtsTarget() {
		for _, entry := range r.scope.Target {
			if entry.Key != "type" || r.doubtsAdapter() {
				target.Set(entry.Key, unknownTarget(entry.Key))
			}
		}
	}
	return target
}

func (r *renderer) resourceValue(name string) (jinja.Value, bool) {
	switch name {
	case "execute":
		r.needsSecondPass = true
		return r.pass == executing, true
	case "this":
		return r.this(), true
	case "model":
		return r.subjectNode(asModel), true
	case "graph":
		r.needsSecondPass = true
		return r.graph(), true
	case "schema":
		r.needsSecondPass = true
		return r.Subject.Relation.Schema, true
	case "database":
		r.needsSecondPass = true
		return r.Subject.Relation.Database, true
	case "dbt_metadata_envs":
		return r.metadataVariables(), true
	case "selected_resources":
		return &jinja.Unknown{Reason: "the selection is known only in a build"}, true
	case "results", "schemas", "database_schemas":
		return &jinja.Unknown{Reason: "'" + name + "' is known only at the end of a build"}, r.resource.Kind == project.Operation
	}
	return nil, false
}

// invocation is the run that the template is rendered for, or nil in analysis.
func (r *renderer) invocation() *project.Invocation {
	r.readInvocation = true
	if r.Run != nil {
		return &r.Run.Invocation
	}
	return r.scope.Invocation
}

// ofRun is a value that each run has anew, and that analysis lacks.
func (r *renderer) ofRun(what string, value func() jinja.Value) jinja.Value {
	if r.out.Volatile = true; r.invocation() == nil {
		return &jinja.Unknown{Reason: what + " is known only in a build"}
	}
	return value()
}

func (r *renderer) now(in *zone) jinja.Value {
	return r.ofRun("the time", func() jinja.Value { return newMoment(r.invocation().Started, in) })
}

func (r *renderer) invocationArguments() jinja.Value {
	run := r.invocation()
	arguments := jinja.NewDict("which", run.Command, "full_refresh", run.FullRefresh, "empty", run.Empty, "invocation_command", "runnel "+run.Command)
	if r.Run != nil {
		for _, given := range r.Run.Arguments {
			arguments.Set(given.Key, jinja.FromData(given.Value))
		}
	}
	if r.project != nil {
		arguments.Set("vars", jinja.FromData(r.project.Options.Vars))
		arguments.Set("target", r.project.Target.Name)
	}
	return arguments
}

func flag(s *jinja.State, name string) (jinja.Value, bool) {
	r := rendererOf(s)
	switch name {
	case "WHICH":
		parsing := r.waits(s) || r.pass == expanding
		if run := r.invocation(); run != nil && run.Command != "" {
			return run.Command, true
		}
		if parsing {
			return "parse", true
		}
		return "build", true
	case "INVOCATION_COMMAND":
		return r.ofRun("the command line", func() jinja.Value { return "runnel " + r.invocation().Command }), true
	case "FULL_REFRESH":
		run := r.invocation()
		return run != nil && run.FullRefresh, true
	case "EMPTY":
		return r.Run != nil && r.Run.Empty, true
	case "STORE_FAILURES", "WARN_ERROR":
		return r.project != nil && r.project.Options.IsOn(name), true
	case "DEBUG", "FAIL_FAST", "QUIET":
		return false, true
	}
	if r.project != nil {
		if value, found := r.project.Flags.Lookup(strings.ToLower(name)); found {
			return jinja.FromData(value), true
		}
	}
	return unsupported("flags." + name), name == strings.ToUpper(name)
}

// lookup is `context` or, without macros, `builtins`.
type lookup struct{ withMacros bool }

func (lookup) TypeName() string { return "dict" }

func (l lookup) Attr(s *jinja.State, name string) (jinja.Value, bool) { return dictMethod(s, l, name) }

// Text implements jinja.Printer. The context holds itself, so its real text has no end.
func (lookup) Text(s *jinja.State) string { return s.Str(unsupported("the text of the whole context")) }

// AsDict implements jinja.Mapping.
func (l lookup) AsDict(s *jinja.State) *jinja.Dict {
	names := ContextNames()
	if r := rendererOf(s); l.withMacros && r.macros != nil {
		names = append(names, r.allMacros("")...)
	}
	return dictOf(s, l, names)
}

func (l lookup) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	if l.withMacros {
		return rendererOf(s).Global(s.Str(key))
	}
	return rendererOf(s).contextValue(s.Str(key))
}

// logs reports whether the run has a log, and the call is certain to be made.
func (r *renderer) logs(c *jinja.Call) bool {
	return r.Run != nil && r.Run.Log != nil && c.Doubt() == nil
}

func (r *renderer) log(c *jinja.Call) {
	if r.logs(c) {
		r.Run.Log(c.Text(0, "msg", ""))
	}
}

// logMessage shows what dbt would print. The rest goes only to dbt's debug log, of which Runnel has none.
func logMessage(r *renderer, c *jinja.Call) jinja.Value {
	if c.Arg(1, "info", nil) == true || c.Node != nil && jinja.DottedName(c.Node.Func) == "print" {
		r.log(c)
	}
	return ""
}

func renderString(_ *renderer, c *jinja.Call) jinja.Value {
	return include(c.State, c.Text(0, "string", ""))
}

func include(s *jinja.State, template string) jinja.Value {
	s.Spend(len(template) / 4)
	return s.Include(jinja.Parse("", template))
}

func localMD5(c *jinja.Call) jinja.Value {
	value := c.Need(0, "value")
	if unknown := c.UnknownIn(value); unknown != nil {
		return unknown
	}
	sum := md5.Sum([]byte(c.Str(value)))
	return hex.EncodeToString(sum[:])
}

func exceptionsObject() *module {
	raise := jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value {
		message := c.Arg(0, "msg", "The template raised an error")
		return c.Raise(diag.Errorf(diag.JinjaError, c.Site(), "%s", strings.TrimSpace(c.Readable(message))))
	})
	warn := lenientFunction(func(r *renderer, c *jinja.Call) jinja.Value {
		if r.Run != nil && r.Run.WarningsFail && c.Doubt() == nil {
			return c.Invoke(raise, c.Args, c.Kwargs...)
		}
		r.log(c)
		return ""
	})
	return &module{name: "exceptions", attrs: map[string]jinja.Value{"raise_compiler_error": raise, "warn": warn},
		other: func(_ *jinja.State, name string) (jinja.Value, bool) {
			if strings.HasPrefix(name, "warn") {
				return warn, true
			}
			return raise, true
		}}
}

// runnelObject holds what the readers of other layouts write into their templates.
func runnelObject() *module {
	bound := func(name string) *jinja.Func {
		return function(func(r *renderer, c *jinja.Call) jinja.Value {
			if value, given := r.cursorBound(name); given {
				return value
			}
			if r.waits(c.State); r.Subject.Config.Own("cursor_type") == "integer" {
				return "0"
			}
			return "cast('1970-01-01 00:00:00' as timestamp)"
		})
	}
	return &module{name: "runnel", attrs: map[string]jinja.Value{
		"flag": function(func(r *renderer, c *jinja.Call) jinja.Value {
			return r.project.Flags.Bool(c.Text(0, "name", ""), false)
		}),
		"unknown":      jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value { return &jinja.Unknown{Reason: c.Text(0, "reason", "")} }),
		"cursor_start": bound("cursor_start"), "cursor_end": bound("cursor_end"),
	}}
}

func isIncremental(r *renderer, _ *jinja.Call) jinja.Value {
	r.out.AskedIncremental = true
	return r.Incremental
}
