package render

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
)

// node is `model`, or an item of `graph`. Fields are made when they are read, since a template may scan thousands of nodes.
type node struct {
	entry *Entry
	// isSubject marks `model`, some of whose fields the first pass lacks.
	isSubject bool
	// made holds the costly fields that were read.
	made jinja.Dict
	// whole replaces the fields once a template has needed all of them, and may have changed some.
	whole *jinja.Dict
}

var nodeFields = strings.Fields(`name unique_id resource_type package_name path original_file_path fqn database schema alias
	identifier relation_name config tags meta description columns depends_on refs sources raw_code language version latest_version
	access group contract source_name loaded_at_field test_metadata column_name attached_node batch`)

// lackedFields are those that dbt gives some nodes and Runnel does not.
var lackedFields = strings.Fields(`checksum patch_path build_path compiled_path compiled compiled_code created_at constraints
	deprecation_date metrics extra_ctes file_key_name primary_key freshness loader quoting source_meta source_description external
	owner label type url maturity type_params filter`)

func (*node) TypeName() string { return "dict" }

func (n *node) Attr(s *jinja.State, name string) (jinja.Value, bool) { return dictMethod(s, n, name) }

func (n *node) AsDict(s *jinja.State) *jinja.Dict {
	if n.whole == nil {
		n.whole = dictOf(s, n, nodeFields)
	}
	return n.whole
}

func (n *node) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	if n.whole != nil {
		return n.whole.Get(key)
	}
	name := s.Str(key)
	if value, found := declaredField(n.entry.Resource, name); found {
		return value, true
	}
	if n.isSubject {
		rendererOf(s).waits(s)
	}
	value, found := n.made.Field(name)
	if !found {
		if value, found = n.compiledField(rendererOf(s), name); found {
			n.made.Set(name, value)
		}
	}
	return value, found
}

func orNone(s string) jinja.Value {
	if s == "" {
		return nil
	}
	return s
}

func declaredField(resource *project.Resource, name string) (jinja.Value, bool) {
	file := func() string { return strings.TrimPrefix(resource.Location.File, path.Clean(resource.Package.Dir)+"/") }
	switch name {
	case "name":
		return resource.Name, true
	case "unique_id":
		return resource.UniqueID(), true
	case "resource_type":
		return string(resource.Kind), true
	case "package_name":
		return resource.Package.Name, true
	case "original_file_path":
		return file(), true
	case "path":
		folders := resource.FQN[min(1, len(resource.FQN)):max(len(resource.FQN)-1, min(1, len(resource.FQN)))]
		if resource.Version != "" && len(folders) > 0 {
			folders = folders[:len(folders)-1]
		}
		return path.Join(path.Join(folders...), path.Base(file())), true
	case "fqn":
		return jinja.ListOf(resource.FQN), true
	case "raw_code", "raw_sql":
		return strings.Clone(strings.TrimSpace(resource.Template.Text)), true
	case "language":
		return map[bool]string{true: "python", false: "sql"}[resource.Python], true
	case "version":
		return orNone(resource.Version), true
	case "source_name":
		return resource.Group, resource.Source != nil
	}
	if test := resource.Test; test != nil && name == "column_name" {
		return orNone(test.Column), true
	} else if test != nil && name == "test_metadata" {
		return jinja.NewDict("name", test.Macro, "namespace", orNone(test.Namespace), "kwargs", jinja.FromData(test.Arguments.With("column_name", test.Column))), true
	}
	return nil, false
}

func (n *node) compiledField(r *renderer, name string) (jinja.Value, bool) {
	entry := n.entry
	switch name {
	case "database":
		return orNone(entry.Relation.Database), true
	case "schema":
		return entry.Relation.Schema, true
	case "alias", "identifier":
		return cmp.Or(entry.Relation.Identifier, entry.Resource.Name), true
	case "relation_name":
		return orNone(entry.Relation.SQL(r.project.Dialect)), true
	case "config", "unrendered_config":
		return configDict(entry, n.isSubject), true
	case "batch":
		if !n.isSubject {
			return nil, true
		}
		return r.batchDict(), true
	case "tags":
		return jinja.ListOf(entry.Config.Tags()), true
	case "meta", "access", "group", "contract", "docs":
		return jinja.FromData(configValue(entry, name)), true
	case "description":
		return r.describe(entry, entry.Resource.Properties.Description), true
	case "columns":
		return r.declaredColumns(entry), true
	case "depends_on", "refs", "sources", "attached_node":
		return r.dependencies(entry, name), true
	case "latest_version":
		if entry.Resource.Version != "" && !entry.Resource.Latest {
			return unsupported("latest_version"), true
		}
		return orNone(entry.Resource.Version), true
	case "loaded_at_field":
		if source := entry.Resource.Source; source != nil {
			return orNone(source.LoadedAtField), true
		}
	}
	if slices.Contains(lackedFields, name) {
		return unsupported("a node's " + name), true
	}
	return nil, false
}

func (r *renderer) describe(entry *Entry, description project.Description) string {
	if r.Graph == nil {
		return description.Text
	}
	return r.Graph.Describe(entry.Resource.Package, description)
}

func (r *renderer) declaredColumns(entry *Entry) jinja.Value {
	columns := jinja.NewDict()
	for _, declared := range entry.Resource.Properties.Columns {
		column := jinja.NewDict("name", declared.Name, "description", r.describe(entry, declared.Description), "data_type", orNone(declared.Type),
			"quote", declared.Quote, "meta", jinja.NewDict(), "tags", jinja.NewList(), "constraints", jinja.NewList())
		for _, extra := range declared.Extra {
			column.Set(extra.Key, jinja.FromData(extra.Value))
		}
		// dbt shows meta and tags both in a column and in its config, wherever they are written.
		config := jinja.FromData(declared.Extra.Map("config")).(*jinja.Dict)
		for _, key := range []string{"meta", "tags"} {
			value, found := config.Field(key)
			if !found {
				value, _ = column.Field(key)
			}
			column.Set(key, value)
			config.Set(key, value)
		}
		column.Set("config", config)
		columns.Set(declared.Name, column)
	}
	return columns
}

func (r *renderer) dependencies(entry *Entry, field string) jinja.Value {
	var parents []*Entry
	if r.Graph != nil {
		parents = r.Graph.Parents(entry.ID)
	}
	found := jinja.NewList()
	for _, parent := range parents {
		switch resource := parent.Resource; {
		case field == "attached_node":
			return resource.UniqueID()
		case field == "depends_on":
			found.Items = append(found.Items, resource.UniqueID())
		case field == "sources" && resource.Source != nil:
			found.Items = append(found.Items, jinja.NewList(resource.Group, resource.Name))
		case field == "refs" && resource.Source == nil:
			found.Items = append(found.Items, jinja.NewDict("name", resource.Name, "package", nil, "version", orNone(resource.Version)))
		}
	}
	switch field {
	case "attached_node":
		return nil
	case "depends_on":
		return jinja.NewDict("nodes", found, "macros", jinja.NewList())
	}
	return found
}
