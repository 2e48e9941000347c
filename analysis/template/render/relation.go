package render

import (
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// EphemeralPrefix starts the name of the CTE that stands for an ephemeral model.
const EphemeralPrefix = "__dbt__cte__"

// relation is dbt's Relation.
type relation struct {
	project.Relation
	// hidden are the parts that include() has left out of the text.
	hidden project.Quoting
	// kind is "table", "view", "cte", or "" when nothing says.
	kind string
	// table says which resource is meant, and entry is that resource in the second pass. Both may be nil.
	table *Table
	entry *Entry
	// placeholder is the text in the first pass, which does not know the name.
	placeholder string
	// referred says that ref or source made it, rather than a template that put a name together.
	referred bool
}

func ref(r *renderer, c *jinja.Call) jinja.Value {
	if len(c.Args) == 0 || len(c.Args) > 2 {
		return c.Fail("ref() takes a name, or a package and a name")
	}
	reference := project.Reference{Kind: project.Model, Version: c.Text(-1, "version", c.Text(-1, "v", ""))}
	if len(c.Args) == 2 && c.Args[0] != nil {
		reference.Package = c.Str(c.Args[0])
	}
	return r.referByName(c, reference, c.Args[len(c.Args)-1])
}

func source(r *renderer, c *jinja.Call) jinja.Value {
	group, name := c.Arg(0, "source_name", nil), c.Arg(1, "table_name", nil)
	if group == nil || name == nil || len(c.Args) > 2 {
		return c.Fail("source() takes the name of a source and the name of a table")
	}
	return r.referByName(c, project.Reference{Kind: project.Source, Group: c.Str(group)}, name)
}

func (r *renderer) referByName(c *jinja.Call, reference project.Reference, name jinja.Value) jinja.Value {
	if undefined, isUndefined := name.(*jinja.Undefined); isUndefined {
		return c.Fail("%s; a name needs quotes", undefined.Describe())
	}
	reference.Name = c.Str(name)
	for _, part := range [...]string{reference.Package, reference.Group, reference.Name, reference.Version} {
		if unknown := c.UnknownIn(part); unknown != nil {
			return unknown
		}
	}
	spelled := func(name string) text.Span {
		if place, found := c.Place(name); found {
			return r.exactly(place)
		}
		return text.Span{}
	}
	reference.Location = r.source.Locate(c.Site().Span)
	reference.NameSpan, reference.GroupSpan = spelled(reference.Name), spelled(reference.Group)
	reference.Unsure = c.Doubt() != nil
	if r.pass == discovering || c.Doubt() == nil {
		r.record(reference)
	}
	return r.refer(c.State, reference)
}

func sameTarget(a, b *project.Reference) bool {
	return a.Name == b.Name && a.Kind == b.Kind && a.Group == b.Group && a.Package == b.Package && a.Version == b.Version
}

func (r *renderer) record(reference project.Reference) {
	known := func(other project.Reference) bool {
		// A test's arguments are evaluated once in their own place, and again for its macro.
		return sameTarget(&other, &reference) && (r.resource.Test != nil || other.Location == reference.Location && other.NameSpan == reference.NameSpan)
	}
	if test := r.resource.Test; (test == nil || !known(test.Subject)) && !slices.ContainsFunc(r.references, known) {
		reference.Optional = r.resource.Kind == project.Test
		r.references = append(r.references, reference)
	}
}

// refer returns the relation that a reference means.
func (r *renderer) refer(s *jinja.State, reference project.Reference) jinja.Value {
	s.Spend(len(r.relations) / 8)
	for _, known := range r.relations {
		if !known.table.This && sameTarget(&known.table.Reference, &reference) {
			return known
		}
	}
	entry := &Entry{Relation: r.Subject.Relation}
	if r.pass == discovering {
		entry.Relation.Identifier = reference.Name
	} else if entry = r.Graph.Resolve(r.resource, &reference); entry == nil {
		return &jinja.Unknown{Reason: "'" + reference.LookupName() + "' was not found", Failed: true}
	}
	made := r.newRelation(r.deferred(entry), Table{Reference: reference})
	made.referred = true
	return made
}

// deferred gives the entry with the relation that the run reads it from.
func (r *renderer) deferred(entry *Entry) *Entry {
	if r.Run == nil || r.Run.Deferred[entry.ID].Identifier == "" {
		return entry
	}
	moved := *entry
	moved.Relation = r.Run.Deferred[entry.ID]
	return &moved
}

func (r *renderer) this() jinja.Value { return r.newRelation(r.Subject, Table{This: true}) }

func (r *renderer) newRelation(entry *Entry, table Table) *relation {
	made := &relation{Relation: entry.Relation, table: &table}
	for _, part := range [...]*string{&made.Database, &made.Schema, &made.Identifier} {
		// A source's name keeps a template that could not be rendered, whose quotes would break the SQL around it.
		if r.Run == nil && jinja.HasTags(*part) {
			*part = UnknownName
		}
		// Two unknown names need not be one, so each gets a number of its own.
		if r.Run == nil && r.pass == executing && *part == UnknownName && slices.ContainsFunc(r.relations, (*relation).hasUnknownName) {
			*part += "_" + strconv.Itoa(len(r.relations))
		}
	}
	if r.pass == discovering {
		made.placeholder = placeholderPrefix + strconv.Itoa(len(r.relations)) + "." + r.project.Dialect.Spell(made.Identifier)
	} else if made.entry = entry; !table.This && entry.Resource.Kind == project.Model && entry.Config.Materialized() == "ephemeral" {
		made.Relation, made.kind = project.Relation{Identifier: EphemeralPrefix + made.Identifier}, "cte"
	}
	r.relations = append(r.relations, made)
	return made
}

func (n *relation) hasUnknownName() bool { return IsUnknown(n.Relation) }

// IsUnknown reports whether some part of a name is not known, so that it can't be told to equal another.
func IsUnknown(name project.Relation) bool {
	return slices.ContainsFunc([]string{name.Database, name.Schema, name.Identifier}, func(part string) bool {
		return strings.Contains(part, UnknownName) || jinja.HasTags(part)
	})
}

// call is the Jinja that gives the relation.
func (n *relation) call(s *jinja.State) string {
	switch reference := n.table.Reference; {
	case n.table.This:
		return "this"
	case reference.Kind == project.Source:
		return "source" + s.Repr(jinja.NewTuple(reference.Group, reference.Name))
	default:
		return "builtins.ref(" + s.Repr(orNone(reference.Package)) + ", " + s.Repr(reference.Name) + ", v=" + s.Repr(orNone(reference.Version)) + ")"
	}
}

func (*relation) TypeName() string { return "Relation" }

func (n *relation) shown() project.Relation {
	name := n.Relation
	if n.hidden.Database {
		name.Database = ""
	}
	if n.hidden.Schema {
		name.Schema = ""
	}
	if n.hidden.Identifier {
		name.Identifier = ""
	}
	return name
}

// Key implements jinja.Keyed.
func (n *relation) Key() any {
	name := n.shown()
	return [...]string{name.Database, name.Schema, name.Identifier, n.placeholder}
}

// Text implements jinja.Printer, and notes each resource that is written.
func (n *relation) Text(s *jinja.State) string { return n.write(s, false) }

func (n *relation) write(s *jinja.State, byRender bool) string {
	r, written := rendererOf(s), n.placeholder
	if written == "" {
		written = n.shown().SQL(r.project.Dialect)
	} else if !s.Printing() {
		r.waits(s)
	}
	if n.table == nil || n.hidden.Identifier {
		return written
	}
	if n.entry != nil && r.Run != nil {
		if source := n.entry.Resource.Source; source != nil && source.Expression != "" {
			written = source.Expression
		}
		if r.Run.Substitute != nil && !r.readsWhole(byRender) {
			written = r.substitute(n.entry, written)
		}
		if r.Run.WithNoRows != nil && n.referred && !byRender {
			written = r.Run.WithNoRows(written, r.project.Dialect.Stored(n.Identifier, n.Quoting.Identifier))
		}
	}
	if !slices.ContainsFunc(r.out.Tables, func(t Table) bool { return t.Written == written }) {
		r.out.Tables = append(r.out.Tables, Table{written, n.table.This, n.table.Reference})
	}
	return written
}

// AsDict implements jinja.Mapping: packages recognise a relation by its metadata.
func (n *relation) AsDict(*jinja.State) *jinja.Dict {
	return jinja.NewDict("metadata", jinja.NewDict("type", "Relation"))
}

func (n *relation) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	if key == "metadata" {
		return n.AsDict(s).Get(key)
	}
	return n.Attr(s, s.Str(key))
}

func (n *relation) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	if n.placeholder != "" {
		rendererOf(s).waits(s)
	}
	switch name {
	case "database", "project", "catalog":
		return orNone(n.Database), true
	case "schema", "dataset":
		return orNone(n.Schema), true
	case "identifier", "name", "table":
		return orNone(n.Identifier), true
	case "type":
		return orNone(n.kind), true
	case "is_table", "is_view", "is_cte", "is_materialized_view", "is_dynamic_table", "is_pointer":
		return n.kind == name[len("is_"):], true
	case "path":
		return jinja.NewDict("database", orNone(n.Database), "schema", orNone(n.Schema), "identifier", orNone(n.Identifier)), true
	case "quote_policy":
		return policyDict(n.Quoting, true), true
	case "include_policy":
		return policyDict(n.hidden, false), true
	case "render", "__str__":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return n.write(c.State, name == "render") }), true
	}
	if method := relationMethods[name]; method != nil {
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			changed := *n
			return method(c, &changed)
		}), true
	}
	return getter(n, name)
}

func policyDict(policy project.Quoting, when bool) *jinja.Dict {
	return jinja.NewDict("database", policy.Database == when, "schema", policy.Schema == when, "identifier", policy.Identifier == when)
}

// setPolicy reads the three parts of a policy, keeping those that are not given.
func setPolicy(c *jinja.Call, policy *project.Quoting, when bool, given func(position int, part string) jinja.Value) {
	for i, part := range []*bool{&policy.Database, &policy.Schema, &policy.Identifier} {
		if value := given(i, nameParts[i]); value != nil {
			*part = c.Truth(value) == when
		}
	}
}

var nameParts = [...]string{"database", "schema", "identifier"}

func arguments(c *jinja.Call) func(int, string) jinja.Value {
	return func(position int, name string) jinja.Value { return c.Arg(position, name, nil) }
}

func fields(c *jinja.Call, dict jinja.Value) func(int, string) jinja.Value {
	return func(_ int, name string) jinja.Value {
		if dict, isDict := dict.(*jinja.Dict); isDict {
			return c.Invoke(c.Attr(dict, "get"), []jinja.Value{name})
		}
		return nil
	}
}

// rename changes the parts of the name that are given. A referenced table that only moves, as it does when a project
// overrides ref or source, is still that resource. Any other result may be another resource, or none.
func (n *relation) rename(c *jinja.Call, given func(int, string) jinja.Value) *relation {
	for i, part := range []*string{&n.Database, &n.Schema, &n.Identifier} {
		if value := given(i, nameParts[i]); value != nil && c.Str(value) != *part {
			if *part = c.Str(value); part == &n.Identifier || n.table != nil && n.table.This {
				n.table, n.entry, n.placeholder = nil, nil, ""
			}
		}
	}
	if r := rendererOf(c.State); n.table == nil && !r.waits(c.State) {
		r.identify(c.State, n, r.parents())
	}
	return n
}

// parents are listed once, since an overridden ref may ask about each of hundreds.
func (r *renderer) parents() []*Entry {
	if r.parentList == nil {
		r.parentList = r.Graph.Parents(r.Subject.ID)
	}
	return r.parentList
}

func unquoted(name string) string { return strings.Trim(name, "\"`") }

// identify links a relation that a template has named by hand to the subject or the candidate of that name.
func (r *renderer) identify(s *jinja.State, made *relation, candidates []*Entry) {
	same := func(a, b string) bool { return strings.EqualFold(unquoted(a), unquoted(b)) }
	matches := func(name project.Relation) bool {
		return same(name.Identifier, made.Identifier) && same(name.Schema, made.Schema) && (made.Database == "" || same(name.Database, made.Database))
	}
	if made.Identifier == "" {
		return
	}
	if made.hasUnknownName() {
		// Only the relation that the unknown part was copied from is sure to match.
		at := slices.IndexFunc(r.relations, func(known *relation) bool { return matches(known.Relation) })
		if at >= 0 {
			made.table, made.entry = r.relations[at].table, r.relations[at].entry
		}
		if at >= 0 || !r.guess(GuessedSchema) {
			return
		}
	}
	if matches(r.Subject.Relation) {
		made.table, made.entry = &Table{This: true}, r.Subject
		return
	}
	for _, candidate := range candidates {
		if matches(candidate.Relation) && (made.entry == nil || candidate.ID < made.entry.ID) {
			made.entry = candidate
		}
	}
	if made.entry != nil {
		resource := made.entry.Resource
		made.table = &Table{Reference: project.Reference{Kind: resource.Kind.Namespace(), Package: resource.Package.Name,
			Group: resource.Group, Name: resource.Name, Version: resource.Version, Location: r.source.Locate(s.Site().Span)}}
	}
}

// relationMethods each get a copy of the relation to change.
var relationMethods = map[string]func(c *jinja.Call, n *relation) jinja.Value{
	"include": func(c *jinja.Call, n *relation) jinja.Value {
		setPolicy(c, &n.hidden, false, arguments(c))
		return n
	},
	"quote": func(c *jinja.Call, n *relation) jinja.Value {
		setPolicy(c, &n.Quoting, true, arguments(c))
		return n
	},
	"without_identifier": func(_ *jinja.Call, n *relation) jinja.Value {
		return &relation{Relation: project.Relation{Database: n.Database, Schema: n.Schema, Quoting: n.Quoting}, hidden: n.hidden}
	},
	"replace_path": func(c *jinja.Call, n *relation) jinja.Value { return n.rename(c, arguments(c)) },
	"incorporate": func(c *jinja.Call, n *relation) jinja.Value {
		n.kind = c.Text(-1, "type", n.kind)
		setPolicy(c, &n.Quoting, true, fields(c, c.Arg(-1, "quote_policy", nil)))
		setPolicy(c, &n.hidden, false, fields(c, c.Arg(-1, "include_policy", nil)))
		return n.rename(c, fields(c, c.Arg(-1, "path", nil)))
	},
	"information_schema": func(c *jinja.Call, n *relation) jinja.Value {
		name := project.Relation{Database: n.Database, Schema: "INFORMATION_SCHEMA", Identifier: c.Text(0, "view_name", "")}
		name.Quoting.Database = n.Quoting.Database
		if rendererOf(c.State).macros.adapter.InformationSchemaPerSchema && n.Schema != "" {
			name.Schema = n.Schema + "." + name.Schema
		}
		return &relation{Relation: name}
	},
	"matches": func(c *jinja.Call, n *relation) jinja.Value {
		return strings.EqualFold(c.Text(0, "database", n.Database), n.Database) && strings.EqualFold(c.Text(1, "schema", n.Schema), n.Schema) &&
			strings.EqualFold(c.Text(2, "identifier", n.Identifier), n.Identifier)
	},
}

func createRelation(r *renderer, c *jinja.Call) jinja.Value {
	made := &relation{Relation: project.Relation{Quoting: r.project.Quoting}, kind: c.Text(3, "type", "")}
	setPolicy(c, &made.Quoting, true, fields(c, c.Arg(-1, "quote_policy", nil)))
	setPolicy(c, &made.hidden, false, fields(c, c.Arg(-1, "include_policy", nil)))
	return made.rename(c, func(position int, part string) jinja.Value {
		if part == "database" && r.macros.adapter.NoDatabases {
			return nil
		}
		return c.Arg(position, part, nil)
	})
}

func relationClass() *module {
	return partial("Relation", map[string]jinja.Value{
		"create":               lenientFunction(createRelation),
		"add_ephemeral_prefix": jinja.NewFunc(func(c *jinja.Call) jinja.Value { return EphemeralPrefix + c.Text(0, "name", "") }),
		"Table":                "table", "View": "view", "CTE": "cte",
	})
}
