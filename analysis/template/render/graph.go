package render

import (
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
)

// graphSections says where `graph` keeps each kind of resource.
var graphSections = map[project.Kind]string{
	project.Model: "nodes", project.Seed: "nodes", project.Snapshot: "nodes", project.Test: "nodes", project.Analysis: "nodes",
	project.Operation: "nodes", project.Source: "sources", project.Exposure: "exposures", project.Metric: "metrics",
	project.SemanticModel: "semantic_models",
}

// graph is empty in the first pass, as in dbt.
func (r *renderer) graph() jinja.Value {
	graph := jinja.NewDict()
	if r.Graph == nil {
		return graph
	}
	r.out.ReadGraph = true
	for _, name := range [...]string{"nodes", "sources", "exposures", "metrics", "semantic_models", "groups", "saved_queries"} {
		graph.Set(name, &section{name: name})
	}
	return graph
}

// section is graph.nodes or one of its siblings. Looking one node up costs no pass over the project,
// which matters since an overridden ref may do that for every model.
type section struct {
	name string
	// found holds the nodes that were looked up, so that changes to them last.
	found map[project.ID]*node
	// whole is made when a template first needs all the nodes.
	whole *jinja.Dict
}

func (*section) TypeName() string { return "dict" }

func (g *section) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	return dictMethod(s, g, name)
}

func (g *section) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	if g.whole != nil {
		return g.whole.Get(key)
	}
	uniqueID, _ := key.(string)
	entry := rendererOf(s).Graph.Find(uniqueID)
	if entry == nil || graphSections[entry.Resource.Kind] != g.name {
		return nil, false
	}
	if g.found == nil {
		g.found = map[project.ID]*node{}
	}
	if g.found[entry.ID] == nil {
		g.found[entry.ID] = &node{entry: entry}
	}
	return g.found[entry.ID], true
}

// AsDict implements jinja.Mapping.
func (g *section) AsDict(s *jinja.State) *jinja.Dict {
	if g.whole != nil {
		return g.whole
	}
	var members []jinja.Entry
	for entry := range rendererOf(s).Graph.Entries() {
		if graphSections[entry.Resource.Kind] != g.name {
			continue
		}
		member := g.found[entry.ID]
		if member == nil {
			member = &node{entry: entry}
		}
		members = append(members, jinja.Entry{Key: entry.Resource.UniqueID(), Value: member})
	}
	g.whole = jinja.DictOf(members)
	return g.whole
}

// Empty implements jinja.Container.
func (g *section) Empty(s *jinja.State) bool {
	if g.whole != nil {
		return g.whole.Len() == 0
	}
	if graphSections[rendererOf(s).resource.Kind] == g.name {
		return false
	}
	return g.AsDict(s).Len() == 0
}
