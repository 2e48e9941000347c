package render

import (
	"runnel/analysis/dbtnode"
	"runnel/analysis/slab"
	"runnel/analysis/template/jinja"
)

var graphSections = [...]string{
	dbtnode.Exposures, "functions", dbtnode.Groups, dbtnode.Metrics, dbtnode.Nodes, dbtnode.Sources, dbtnode.SemanticModels, dbtnode.SavedQueries,
}

// graph is empty in the first pass, as in dbt.
func (r *renderer) graph() jinja.Value {
	if r.Graph == nil {
		return jinja.NewDict()
	}
	if r.out.ReadGraph = true; r.Run != nil && r.Run.Shared != nil {
		return r.sharedGraph()
	}
	return newGraph()
}

func newGraph() *jinja.Dict {
	graph := jinja.NewDict()
	for _, name := range graphSections {
		graph.Set(name, &section{name: name})
	}
	return graph
}

// section is graph.nodes or one of its siblings. Looking one node up costs no pass over the project,
// which matters since an overridden ref may do that for every model.
type section struct {
	name string
	// found holds the nodes that were looked up, so that changes to them last.
	found map[string]*node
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
	r := rendererOf(s)
	uniqueID, _ := key.(string)
	if known := g.found[uniqueID]; known != nil {
		return known, true
	}
	for _, entry := range r.Graph.Candidates(uniqueID) {
		for candidate := range r.view().All(entry) {
			if candidate.Section() != g.name || candidate.UniqueID() != uniqueID {
				continue
			}
			if g.found == nil {
				g.found = map[string]*node{}
			}
			g.found[uniqueID] = &node{Node: candidate}
			return g.found[uniqueID], true
		}
	}
	return nil, false
}

// AsDict implements jinja.Mapping.
func (g *section) AsDict(s *jinja.State) *jinja.Dict {
	if g.whole != nil {
		return g.whole
	}
	r := rendererOf(s)
	var members []jinja.Entry
	var nodes slab.Slab[node]
	for entry := range r.Graph.Entries() {
		if !dbtnode.MayBeIn(g.name, entry.Resource) {
			continue
		}
		for projected := range r.view().All(entry) {
			if projected.Section() != g.name {
				continue
			}
			uniqueID := projected.UniqueID()
			member := g.found[uniqueID]
			if member == nil {
				member = nodes.New(node{Node: projected})
			}
			members = append(members, jinja.Entry{Key: uniqueID, Value: member})
		}
	}
	g.whole = jinja.DictOf(members)
	return g.whole
}

// Empty implements jinja.Container.
func (g *section) Empty(s *jinja.State) bool {
	if r := rendererOf(s); g.whole == nil && r.view().Of(r.Subject).Section() == g.name {
		return false
	}
	return g.AsDict(s).Len() == 0
}
