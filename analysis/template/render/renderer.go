package render

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// pass says what a template is rendered for, and so which names it has.
type pass uint8

const (
	// expanding is a string in a YAML file.
	expanding pass = iota
	// discovering is dbt's parse: `execute` is false.
	discovering
	// executing is dbt's compile or run.
	executing
)

// renderer is dbt's context for one resource. It is the jinja.Host of all that resource's templates.
type renderer struct {
	pass  pass
	scope Scope

	// The fields below are unset while expanding.
	project *project.Project
	macros  *Macros
	ctx     context.Context
	Request
	resource *project.Resource
	// nodes is made by view, and parentList by parents.
	nodes      *dbtnode.View
	parentList []*Entry

	// source is the text being rendered.
	source text.Excerpt
	// values caches what names and vars gave, so that changes to them last as they do in dbt.
	values     map[string]lookedUp
	macroNames []string
	results    *jinja.Dict
	// secret names a secret variable that the template has read.
	secret string
	// describing is set while a description is expanded.
	describing bool
	docs       []project.DocUse

	relations      []*relation
	references     []project.Reference
	configCalls    []data.Map
	configPlaces   []project.KeyPlace
	configProblems []diag.Diagnostic
	// needsSecondPass says that the first pass met something whose real value it lacks.
	needsSecondPass bool
	// readTarget says that the result may differ with the connection.
	readTarget bool
	// readInvocation says that the clock or the command has been read, and configReadInvocation that config() came later.
	readInvocation, configReadInvocation bool
	// metUnsetVar says that var() was asked for one that is not set, and unsetVarIsNone makes that no error.
	metUnsetVar, unsetVarIsNone bool
	// typesOnlyCast holds inside a macro whose columns are known not to depend on their types.
	typesOnlyCast bool
	// changedTables says that the template would have dropped or altered something, had it a warehouse.
	changedTables bool
	// holdsShared says that this render has the lock of Run.Shared.
	holdsShared bool
	// trial is set while a macro is tried as a constant.
	trial *jinja.State
	// out gathers Tables and the flags.
	out Output
}

func rendererOf(s *jinja.State) *renderer { return s.Host().(*renderer) }

// function makes a context function that is not run on Unknown arguments.
func function(run func(r *renderer, c *jinja.Call) jinja.Value) *jinja.Func {
	return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return run(rendererOf(c.State), c) })
}

// lenientFunction makes a context function that deals with Unknown arguments itself.
func lenientFunction(run func(r *renderer, c *jinja.Call) jinja.Value) *jinja.Func {
	return jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value { return run(rendererOf(c.State), c) })
}

func constant(v jinja.Value) *jinja.Func {
	return jinja.NewLenientFunc(func(*jinja.Call) jinja.Value { return v })
}

func newRenderer(p *project.Project, macros *Macros, pass pass, subject *Entry) *renderer {
	r := &renderer{}
	r.start(p, macros, pass, subject)
	return r
}

// start forgets any earlier resource, and keeps the memory of its names.
func (r *renderer) start(p *project.Project, macros *Macros, pass pass, subject *Entry) {
	scope := Scope{Target: p.Target.Public, Vars: subject.Resource.Package.Vars, Env: p.Options.Env, ProjectName: p.Root().Name}
	if pass == discovering {
		scope.Invocation = p.Options.Invocation
	}
	clear(r.values)
	*r = renderer{
		pass: pass, scope: scope, project: p, macros: macros, Request: Request{Subject: subject}, resource: subject.Resource,
		values: r.values, macroNames: r.macroNames[:0], relations: r.relations[:0],
	}
}

type lookedUp struct {
	value jinja.Value
	found bool
}

func (r *renderer) cached(key string, compute func() (jinja.Value, bool)) (jinja.Value, bool) {
	result, known := r.values[key]
	if !known {
		if r.values == nil {
			r.values = map[string]lookedUp{}
		}
		result.value, result.found = compute()
		r.values[key] = result
	}
	return result.value, result.found
}

// Global implements jinja.Host. As in dbt, a project's macros hide the context's own names.
func (r *renderer) Global(name string) (jinja.Value, bool) {
	return r.cached(name, func() (jinja.Value, bool) {
		if r.pass == expanding {
			return r.contextValue(name)
		}
		if value, found := r.overridden("", name); found {
			return value, true
		}
		if macro := r.findMacro("", name); macro != nil {
			return r.keepingReference(macro), true
		}
		if value, found := r.contextValue(name); found {
			return value, true
		}
		if name == "dbt" || r.project.Package(name) != nil {
			return namespace(name), true
		}
		return r.builtin(name)
	})
}

func (r *renderer) overrides() Overrides {
	if r.Run == nil {
		return Overrides{}
	}
	return r.Run.Overrides
}

// overridden finds what a unit test puts in a macro's place. dbt's own macros have two names, and either overrides both.
func (r *renderer) overridden(pkg namespace, name string) (jinja.Value, bool) {
	for _, entry := range r.overrides().Macros {
		if own := pkg == "" || pkg == "dbt"; entry.Key == string(pkg)+"."+name || own && strings.TrimPrefix(entry.Key, "dbt.") == name {
			return constant(jinja.FromData(entry.Value)), true
		}
	}
	return nil, false
}

func (r *renderer) findMacro(namespace, name string) *Macro {
	r.lookedFor(name)
	return r.macros.Find(r.resource.Package, namespace, name)
}

func (r *renderer) lookedFor(name string) {
	if at, found := slices.BinarySearch(r.macroNames, name); !found {
		r.macroNames = slices.Insert(r.macroNames, at, name)
	}
}

// namespace is a package, as the owner of its macros.
type namespace string

func (namespace) TypeName() string { return "package" }

func (n namespace) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	if macro, found := n.Item(s, name); found {
		return macro, true
	}
	return dictMethod(s, n, name)
}

// AsDict implements jinja.Mapping.
func (n namespace) AsDict(s *jinja.State) *jinja.Dict {
	return dictOf(s, n, rendererOf(s).allMacros(string(n)))
}

// AnyMacro among MacroNames says that a template listed the macros, so that a new one of any name may change it.
const AnyMacro = "*"

func (r *renderer) allMacros(namespace string) []string {
	r.lookedFor(AnyMacro)
	return slices.Sorted(r.macros.names(r.resource.Package, namespace))
}

func (n namespace) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	r, name := rendererOf(s), s.Str(key)
	if value, found := r.overridden(n, name); found {
		return value, true
	}
	if n == "dbt" {
		return r.builtin(name)
	}
	if macro := r.findMacro(string(n), name); macro != nil {
		return r.approximated(macro), true
	}
	return nil, false
}

func (r *renderer) dispatch(s *jinja.State, namespace, name string) jinja.Value {
	found := r.macros.dispatch(dispatchKey{r.resource.Package, namespace, name})
	for _, tried := range found.names {
		r.lookedFor(tried)
	}
	r.out.ReadAdapter = true
	if found.foreign != nil && r.doubtsTarget() {
		return unknownTarget("type")
	}
	if found.macro != nil {
		return found.macro.Macro
	}
	if value, isBuiltin := r.builtin(name); isBuiltin {
		return value
	}
	r.readTarget = true
	d := diag.Errorf(diag.UnknownMacro, s.Site(), "No macro implements '%s': looked for %s", name, strings.Join(found.names, ", "))
	unknown := r.unknownMacro(s, r.unlessAdapterSupplies(d))
	if found.foreign != nil && r.Run == nil && r.resource.Kind != project.Operation {
		// The embedded database can't build this, but another adapter's version still tells the columns.
		r.lookedFor(found.foreign.Name)
		return found.foreign.Macro
	}
	return unknown
}

// waits reports whether this is the first pass, which must then be followed by a second. From here on
// the first pass sees values that differ from the real ones, so its errors mean nothing.
func (r *renderer) waits(s *jinja.State) bool {
	if r.pass == discovering {
		r.needsSecondPass = true
		s.Tolerate()
	}
	return r.pass == discovering
}

// run evaluates something in an excerpt's template, and moves the errors to the excerpt's file.
func (r *renderer) run(source text.Excerpt, template *jinja.Template, work func(*jinja.State) jinja.Value) jinja.Output {
	r.source = source
	out := jinja.Run(template, r, func(s *jinja.State) jinja.Value {
		if r.warehouse() != nil {
			s.Insist()
		}
		s.GiveUpWhen(r.Unwanted)
		return work(s)
	})
	out.Errors = slices.Concat(template.Errors, out.Errors)
	guessedTarget := r.readTarget && r.project != nil && r.project.Target.Implicit
	for i := range out.Errors {
		d := &out.Errors[i]
		d.Location = source.Locate(d.Span)
		failsOnAnyTarget := d.Code == diag.JinjaSyntax || d.Code == diag.LimitExceeded || len(d.Fixes) > 0
		if guessedTarget && !failsOnAnyTarget {
			*d = d.WithSeverity(diag.Warning).WithHelp("No profile was found, and this may work with the project's real target. Add a profile to be sure.")
		}
		d.Fixes = slices.DeleteFunc(slices.Clone(d.Fixes), func(fix diag.Fix) bool { return r.exactly(fix.Span).Len() == 0 })
		for j := range d.Fixes {
			d.Fixes[j].Span = r.exactly(d.Fixes[j].Span)
		}
	}
	return out
}

// exactly moves a span of the source to its file. It is empty if the file does not hold the same text.
func (r *renderer) exactly(span text.Span) text.Span {
	if moved := r.source.Locate(span).Span; moved.Len() == span.Len() {
		return moved
	}
	return text.Span{}
}

// standingFor is an excerpt for text that is not written in a file as it is, all of which maps to one place.
func standingFor(content string, at text.Location) text.Excerpt {
	if at.Span.Len() == len(content) {
		// Equal lengths would pass for equal text.
		content += "{##}"
	}
	return text.Excerpt{File: at.File, Text: content, Pieces: []text.Piece{{From: at.Span}}}
}

// sql renders the template in an excerpt, and completes an Output with it.
func (r *renderer) sql(source text.Excerpt) *Output {
	template := jinja.Parse(source.File, source.Text)
	out := r.finish(r.run(source, template, func(s *jinja.State) jinja.Value {
		if r.pass == discovering && len(template.Errors) > 0 {
			s.Tolerate()
		}
		return s.Str(s.Include(template))
	}))
	out.Failed = out.Failed || len(template.Errors) > 0
	return out
}

func (r *renderer) finish(rendered jinja.Output) *Output {
	out := r.out
	out.SQL, out.Diagnostics, out.SourceMap = rendered.Text, rendered.Errors, sourceMap{rendered.Map, r.source}
	for _, hole := range rendered.Holes {
		out.Holes = append(out.Holes, hole.Reason)
	}
	out.Failed = slices.ContainsFunc(rendered.Errors, func(d diag.Diagnostic) bool { return d.Code == diag.LimitExceeded })
	return &out
}

// Render is the second pass: dbt's compile or, with a warehouse, its run.
func Render(ctx context.Context, p *project.Project, macros *Macros, request Request) *Output {
	r := newRenderer(p, macros, executing, request.Subject)
	r.ctx, r.Request = ctx, request
	defer r.releaseShared()
	var out *Output
	switch {
	case request.Template != nil:
		out = r.sql(*request.Template)
	case r.resource.Test != nil:
		out = r.genericTest()
	default:
		out = r.sql(r.resource.Template)
	}
	out.AskedIncremental = out.AskedIncremental && request.Subject.Config.Materialized() == "incremental"
	out.MacroNames, out.References = r.macroNames, r.references
	if r.warehouse() != nil && strings.Contains(request.Subject.Relation.SQL(p.Dialect), UnknownName) {
		out.Failed = true
		out.Diagnostics = append(out.Diagnostics, diag.Errorf(diag.JinjaError, r.resource.Location,
			"The name of this relation rests on an unknown value, such as an unset environment variable"))
	}
	return out
}

type sourceMap struct {
	segments jinja.SourceMap
	source   text.Excerpt
}

func (m sourceMap) Locate(span text.RenderedSpan) (text.Location, bool) {
	within, exact := m.segments.Source(span)
	at := m.source.Locate(within)
	return at, exact && at.Span.Len() == within.Len()
}

func (m sourceMap) Offsets(inFile int) []int {
	if offset, reached := m.source.Offset(inFile); reached {
		return m.segments.Offsets(offset)
	}
	return nil
}
