package render

import (
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/template/jinja"
)

// node is a dbtnode.Node as a template sees it. Fields are made when they are read, since a template may scan thousands of nodes.
type node struct {
	*dbtnode.Node
	role nodeRole
	// added are the fields that a node has only once it has run.
	added data.Map
	// made holds the fields that were read, so that changes to them last.
	made jinja.Dict
	// whole replaces the fields once a template has needed all of them, and may have changed some.
	whole *jinja.Dict
}

// nodeRole says where a template got a node, since dbt gives it in three forms.
type nodeRole uint8

const (
	// inGraph is a dict with every field.
	inGraph nodeRole = iota
	// asModel is `model`: a dict that lacks the fields that are none.
	asModel
	// asObject is the argument of a generate_*_name macro or the node of a result, which has methods too.
	asObject
)

func (r *renderer) view() *dbtnode.View {
	if r.nodes == nil {
		r.nodes = &dbtnode.View{Project: r.project, Graph: r.Graph}
	}
	return r.nodes
}

func (r *renderer) subjectNode(role nodeRole) *node {
	return &node{Node: r.view().Of(r.Subject), role: role}
}

// declaredFields are the same in the first pass as in the second.
var declaredFields = map[string]bool{
	"name": true, "unique_id": true, "resource_type": true, "package_name": true, "original_file_path": true, "path": true, "fqn": true,
	"raw_code": true, "raw_sql": true, "language": true, "version": true, "source_name": true, "column_name": true, "test_metadata": true,
}

func (*node) TypeName() string { return "dict" }

func (n *node) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	if name == "to_dict" && n.role == asObject {
		return constant(n.asPlainDict()), true
	}
	return dictMethod(s, n, name)
}

func (n *node) asPlainDict() *node { return &node{Node: n.Node, added: n.added} }

// AsDict implements jinja.Mapping.
func (n *node) AsDict(s *jinja.State) *jinja.Dict {
	if n.whole == nil {
		names := n.FieldNames()
		for _, field := range n.added {
			names = append(names, field.Key)
		}
		n.whole = dictOf(s, n, append(names, "batch"))
	}
	return n.whole
}

func (n *node) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	if n.whole != nil {
		return n.whole.Get(key)
	}
	name := s.Str(key)
	if n.role == asModel && !declaredFields[name] {
		rendererOf(s).waits(s)
	}
	value, found := n.made.Field(name)
	if found {
		return value, true
	}
	if value, found = n.field(rendererOf(s), name); !found || value == nil && n.role == asModel {
		return nil, false
	}
	switch value.(type) {
	case *jinja.List, *jinja.Dict, nodeConfig:
		n.made.Set(name, value)
	}
	return value, true
}

func (n *node) field(r *renderer, name string) (jinja.Value, bool) {
	switch {
	case name == "batch" && n.role == asModel:
		return r.batchDict(), true
	case name == "raw_sql":
		name = "raw_code" // Its name before dbt 1.3, which older packages still ask for.
	case name == "identifier" && n.role != inGraph && n.Section() != dbtnode.Sources:
		name = "alias"
	}
	value, found := n.added.Lookup(name)
	if !found {
		value, found = n.Field(name)
	}
	if config, isMap := value.(data.Map); isMap && name == "config" {
		switch n.role {
		case asModel:
			value = dbtnode.WithoutNones(config)
		case asObject:
			return nodeConfig{dictFrom(config)}, true
		}
	}
	return jinja.FromData(value), found
}

// nodeConfig is the config of a node that is an object. Unlike a dict, it gives none for a key that it lacks.
type nodeConfig struct{ settings *jinja.Dict }

func (nodeConfig) TypeName() string { return "dict" }

// AsDict implements jinja.Mapping.
func (c nodeConfig) AsDict(*jinja.State) *jinja.Dict { return c.settings }

func (c nodeConfig) Item(_ *jinja.State, key jinja.Value) (jinja.Value, bool) {
	return c.settings.Get(key)
}

func (c nodeConfig) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "to_dict":
		return constant(c.settings.Clone()), true
	case "pre_hook", "post_hook":
		name = strings.Replace(name, "_", "-", 1)
	}
	if method, found := dictMethod(s, c, name); found {
		return method, true
	}
	value, _ := c.settings.Field(name)
	return value, true
}

func orNone(s string) jinja.Value {
	if s == "" {
		return nil
	}
	return s
}
