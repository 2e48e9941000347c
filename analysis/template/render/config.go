package render

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

func configObject() *module {
	persists := func(what string) *jinja.Func {
		return function(func(r *renderer, c *jinja.Call) jinja.Value {
			r.waits(c.State)
			return r.Subject.Config.Map.Map("persist_docs").Bool(what, false)
		})
	}
	return &module{name: "config", call: lenientFunction(configure), attrs: map[string]jinja.Value{
		"get": configReader(false, false), "require": configReader(false, true),
		"meta_get": configReader(true, false), "meta_require": configReader(true, true),
		"persist_relation_docs": persists("relation"), "persist_column_docs": persists("columns"),
		"set": lenientFunction(func(r *renderer, c *jinja.Call) jinja.Value {
			r.recordConfig(c, []jinja.Kwarg{{Name: c.Text(0, "name", ""), Value: c.Arg(1, "value", nil)}})
			return ""
		}),
	}, other: func(s *jinja.State, name string) (jinja.Value, bool) {
		return rendererOf(s).subjectNode(asModel), name == "model"
	}}
}

func configure(r *renderer, c *jinja.Call) jinja.Value {
	settings := c.Kwargs
	if len(c.Args) > 0 {
		dict, isDict := c.Args[0].(*jinja.Dict)
		if unknown := c.UnknownIn(c.Args[0]); unknown != nil && !isDict {
			r.recordConfig(c, []jinja.Kwarg{{Name: project.UnknownKey, Value: unknown}})
			return ""
		} else if !isDict || len(c.Args) > 1 || len(c.Kwargs) > 0 {
			c.Fail("config() takes named arguments, or one dict")
			return ""
		}
		for _, entry := range dict.Entries() {
			settings = append(settings, jinja.Kwarg{Name: c.Str(entry.Key), Value: entry.Value})
		}
	}
	r.recordConfig(c, settings)
	return ""
}

func (r *renderer) recordConfig(c *jinja.Call, settings []jinja.Kwarg) {
	if r.pass != discovering {
		return
	}
	r.configReadInvocation = r.readInvocation
	c.Spend(len(settings) * (1 + len(r.configCalls)))
	call := make(data.Map, len(settings))
	for i, setting := range settings {
		key, value := project.ConfigKey(setting.Name), setting.Value
		if doubt := c.Doubt(); doubt != nil {
			value = doubt
		}
		call[i] = data.Entry{Key: key, Value: r.resolved(c.State, c.ToData(value), strings.HasSuffix(key, "_hook"))}
		place, name := c.Site().Span, text.Span{}
		if c.InRoot() && c.Node != nil {
			for _, arg := range c.Node.Args {
				if arg.Name == setting.Name {
					place, name = arg.NameSpan.Cover(arg.Value.Span()), r.exactly(arg.NameSpan)
				}
			}
		}
		at := r.source.Locate(place)
		r.configPlaces = append(r.configPlaces, project.KeyPlace{Key: key, Location: at})
		r.checkConfig(call[i], at, name)
		if strings.HasSuffix(key, "_hook") && call[:i].Get(key) != nil {
			r.configProblems = append(r.configProblems, diag.Warningf(diag.DbtRefuses, at, "dbt refuses both spellings of '%s' in one call", key))
		}
	}
	r.configCalls = append(r.configCalls, call)
}

// typedKeys are those whose values dbt checks on every kind of node. Any other may be a key of the author's own.
var typedKeys = strings.Fields(`enabled materialized database schema alias tags meta docs contract access group grants persist_docs
	unique_key incremental_strategy on_schema_change column_types quoting full_refresh on_configuration_change pre_hook post_hook`)

// checkConfig holds an argument of config() to the schema that YAML is held to.
func (r *renderer) checkConfig(setting data.Entry, at text.Location, name text.Span) {
	schema := r.project.ConfigSchema
	if schema == nil || schema.Field(setting.Key) != nil && !slices.Contains(typedKeys, setting.Key) {
		return
	}
	r.configProblems = append(r.configProblems, schema.ValidateEntry(setting, at, name)...)
}

// resolved rids a fresh config value of what means something only in this render: holes, and placeholders for relations.
// A hook is rendered again, so it gets the call that names the relation.
func (r *renderer) resolved(s *jinja.State, value any, isHook bool) any {
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = r.resolved(s, value[i], isHook)
		}
	case data.Map:
		for i := range value {
			value[i].Value = r.resolved(s, value[i].Value, isHook)
		}
	case string:
		if unknown := s.UnknownIn(value); unknown != nil && isHook {
			return "{{ runnel.unknown(" + s.Repr(unknown.Reason) + ") }}"
		} else if unknown != nil {
			return data.Unknown{Reason: unknown.Reason}
		}
		if !strings.Contains(value, placeholderPrefix) {
			return value
		}
		for _, related := range r.relations {
			replacement := related.SQL(r.project.Dialect)
			if isHook {
				replacement = "{{ " + related.call(s) + " }}"
			}
			value = strings.ReplaceAll(value, related.placeholder, replacement)
		}
		return value
	}
	return value
}

func configReader(inMeta, required bool) *jinja.Func {
	return function(func(r *renderer, c *jinja.Call) jinja.Value {
		if r.waits(c.State) {
			return ""
		}
		name := c.Text(0, "name", "")
		value, found := r.Subject.Config.Map.Map("meta").Lookup(name)
		if !inMeta {
			// As in dbt, a key that every config has gives none rather than the caller's default.
			subject := r.view().Of(r.Subject)
			value, found = subject.Setting(name), subject.HasSetting(name)
		}
		if found {
			return jinja.FromData(value)
		} else if required {
			return c.Fail("The config '%s' is required", name)
		}
		return c.Arg(1, "default", nil)
	})
}
