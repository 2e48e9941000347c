package render

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// Discover is the first pass over a resource of any kind.
func Discover(p *project.Project, macros *Macros, resource *project.Resource) *Discovery {
	found, metUnsetVar := discover(p, macros, resource, false)
	if metUnsetVar && found.Config.Enabled() {
		// To dbt's parser an unset var is none. A model that then disables itself is never compiled, so the var is no fault.
		if parsed, _ := discover(p, macros, resource, true); parsed.Config.Get("enabled") == false {
			return parsed
		}
	}
	return found
}

// discoverer is the memory that one first pass hands on to the next.
type discoverer struct {
	renderer renderer
	subject  Entry
	// recentNames are the latest lists of macro names, which neighbouring resources tend to have in common.
	recentNames [8][]string
	next        int
}

var discoverers = sync.Pool{New: func() any { return new(discoverer) }}

// shared gives a list that equals names and may be kept.
func (d *discoverer) shared(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	for _, recent := range d.recentNames {
		if slices.Equal(recent, names) {
			return recent
		}
	}
	d.next = (d.next + 1) % len(d.recentNames)
	d.recentNames[d.next] = slices.Clip(slices.Clone(names))
	return d.recentNames[d.next]
}

func discover(p *project.Project, macros *Macros, resource *project.Resource, unsetVarIsNone bool) (found *Discovery, metUnsetVar bool) {
	memory := discoverers.Get().(*discoverer)
	defer discoverers.Put(memory)
	memory.subject = Entry{Resource: resource, Config: resource.Config.Merge(resource.Overrides.Map), Relation: defaultRelation(p, resource)}
	found = &Discovery{}
	r, subject := &memory.renderer, &memory.subject
	r.start(p, macros, discovering, subject)
	r.unsetVarIsNone = unsetVarIsNone
	switch {
	case resource.Source != nil:
		found.Relation = resource.Source.Relation
	case resource.Test != nil:
		found.Diagnostics = r.discoverTest()
	case resource.Template.Text != "" || resource.Kind == project.Model && !resource.Python:
		r.discoverSQL(found)
	}
	r.applyConfigCalls()
	if resource.Kind == project.Test && subject.Config.Get("store_failures") == nil && p.Options.IsOn("STORE_FAILURES") {
		subject.Config = subject.Config.Merge(data.Map{{Key: "store_failures", Value: true}})
	}
	found.Config, found.ConfigPlaces = subject.Config, append(slices.Clip(resource.ConfigPlaces), r.configPlaces...)
	if found.Output != nil {
		found.Output.AskedIncremental = found.Output.AskedIncremental && found.Config.Materialized() == "incremental"
	}
	// Naming a relation always reads the target, and changes nothing that it is asked for.
	found.ReadTarget, found.ReadsInvocation = r.readTarget, r.configReadInvocation
	if resource.Kind.Namespace() == project.Model || resource.Kind == project.Test && found.Config.StoresFailures() {
		r.discoverHooks(found)
		r.readInvocation = false
		found.Relation = r.relationName(found)
		found.ReadsInvocation = found.ReadsInvocation || r.readInvocation
	}
	r.discoverSettings(found)
	if !found.Config.Enabled() {
		// dbt never compiles it, so only what stops dbt's parser matters.
		found.Diagnostics = syntaxErrors(found.Diagnostics)
	}
	found.References, found.MacroNames, found.ConfigCalls = r.references, memory.shared(r.macroNames), r.configCalls
	return found, r.metUnsetVar
}

// discoverSettings notes the names that config and constraints use, so that they are checked and followed.
func (r *renderer) discoverSettings(found *Discovery) {
	found.Diagnostics = append(found.Diagnostics, r.configProblems...)
	if r.resource.Kind.Namespace() != project.Model {
		return
	}
	for _, key := range r.resource.Properties.ForeignKeys {
		r.references = append(r.references, key.To)
	}
	if group := found.Config.String("group"); group != "" && r.project.IsDbt {
		at := cmp.Or(found.PlaceOf("group"), r.resource.Location)
		r.references = append(r.references, project.Reference{Kind: project.Group, Name: group, Location: at, Unordered: true})
	}
	if how := found.Config.Materialized(); !project.Materialization(how).IsBuiltIn() {
		r.lookedFor("materialization_" + how + "_default")
		r.lookedFor("materialization_" + how + "_" + r.project.Target.Adapter)
	}
}

// PlaceOf is where a config key was last set for this resource alone, or zero.
func (d *Discovery) PlaceOf(key string) text.Location {
	for _, place := range slices.Backward(d.ConfigPlaces) {
		if place.Key == key {
			return place.Location
		}
	}
	return text.Location{}
}

func syntaxErrors(all []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(all, func(d diag.Diagnostic) bool { return d.Code != diag.JinjaSyntax })
}

func (r *renderer) discoverSQL(found *Discovery) {
	out := r.sql(r.resource.Template)
	found.Diagnostics, out.Diagnostics = out.Diagnostics, nil
	// A placeholder for a relation may be what caused an error.
	failedOnPlaceholder := len(out.Tables) > 0 && slices.ContainsFunc(found.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.JinjaError })
	found.NeedsSecondPass = (r.needsSecondPass || failedOnPlaceholder || out.placeholderTouchesWord()) && !out.Failed
	if found.NeedsSecondPass {
		found.Diagnostics = nil
	} else {
		found.Output = out
	}
}

func (r *renderer) applyConfigCalls() {
	if len(r.configCalls) == 0 {
		return
	}
	config := r.resource.Config
	for _, call := range r.configCalls {
		config = config.Merge(call)
	}
	r.Subject.Config = config.Merge(r.resource.Overrides.Map)
}

// discoverHooks finds the references in hooks, which are dependencies too.
func (r *renderer) discoverHooks(found *Discovery) {
	for _, key := range [...]string{"pre_hook", "post_hook"} {
		for _, hook := range found.Config.Hooks(key) {
			if !jinja.HasTags(hook.SQL) {
				continue
			}
			source, spelled := r.hookSource(found, key, hook.SQL)
			template := jinja.Parse(source.File, source.Text)
			out := r.run(source, template, func(s *jinja.State) jinja.Value {
				s.Tolerate()
				s.Include(template)
				return nil
			})
			for _, d := range out.Errors {
				if spelled && (d.Code == diag.JinjaSyntax || d.Code == diag.UnknownMacro) {
					found.Diagnostics = append(found.Diagnostics, d)
				}
			}
		}
	}
}

// hookSource places a hook: exactly, when the resource's own template spells it.
func (r *renderer) hookSource(found *Discovery, key, hook string) (source text.Excerpt, spelled bool) {
	own := r.resource.Template
	if offset, inside := jinja.OffsetIn(own.Text, hook); inside {
		at := own.Locate(text.SpanOf(offset, offset+len(hook)))
		return text.Excerpt{File: at.File, Text: hook, Pieces: []text.Piece{{From: at.Span}}}, true
	}
	return standingFor(hook, cmp.Or(found.PlaceOf(key), r.resource.Location)), false
}

// UnknownName stands in a relation's name for a part that is not known. Such a relation can be analysed but not built.
const UnknownName = "runnel_unknown"

// Place is the name that the generate_*_name macros give a resource that has no table, such as a test.
func Place(p *project.Project, macros *Macros, entry *Entry) project.Relation {
	subject := *entry
	subject.Relation = defaultRelation(p, entry.Resource)
	return newRenderer(p, macros, discovering, &subject).relationName(&Discovery{})
}

func defaultRelation(p *project.Project, resource *project.Resource) project.Relation {
	return project.Relation{Database: p.Target.Database, Schema: p.Target.Schema, Identifier: resource.Name, Quoting: p.Quoting}
}

// relationName runs the generate_*_name macros.
func (r *renderer) relationName(found *Discovery) project.Relation {
	name, config := &r.Subject.Relation, r.Subject.Config
	custom := func(key string) any {
		if r.resource.Kind == project.Test && key == "schema" && config.Get(key) == nil {
			return "dbt_test__audit"
		}
		return config.Get(key)
	}
	parts := [...]struct {
		macro, key string
		into       *string
	}{{"generate_database_name", "database", &name.Database}, {"generate_schema_name", "schema", &name.Schema}, {"generate_alias_name", "alias", &name.Identifier}}
	out := r.run(standingFor("", r.resource.Location), &jinja.Template{}, func(s *jinja.State) jinja.Value {
		for _, part := range parts {
			subject := r.subjectNode(asObject)
			macro, _ := r.Global(part.macro)
			result := s.Invoke(macro, []jinja.Value{jinja.FromData(custom(part.key)), subject})
			switch {
			case s.UnknownIn(result) != nil:
				*part.into = UnknownName
			case result == nil:
				*part.into = ""
			default:
				*part.into = strings.TrimSpace(s.Str(result))
			}
		}
		return nil
	})
	found.Diagnostics = append(found.Diagnostics, out.Errors...)
	// An empty alias is harmless on an ephemeral model, but two of them must not share a CTE.
	name.Identifier = cmp.Or(name.Identifier, r.resource.Name)
	if r.resource.Kind == project.Snapshot {
		name.Database = cmp.Or(config.String("target_database"), name.Database)
		name.Schema = cmp.Or(config.String("target_schema"), name.Schema)
	}
	if name.Database == "None" || r.macros.adapter.NoDatabases {
		// Macros print target.database even when it is none.
		name.Database = ""
	}
	return *name
}
