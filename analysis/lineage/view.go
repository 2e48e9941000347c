package lineage

import (
	"math"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

const (
	// DefaultDepth is how far Around looks when it is given no depth.
	DefaultDepth = 3
	// MaxViewNodes bounds Around, so that a view stays readable and quick to send. A column's Path has no bound.
	MaxViewNodes = 120
)

// View is what the explorer draws.
type View struct {
	// Focus is the id of the node to start at. Column is the column whose path this is, or "".
	Focus  string      `json:"focus"`
	Column string      `json:"column"`
	Nodes  []*ViewNode `json:"nodes"`
}

// ViewNode is a node of a View.
type ViewNode struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	Kind         string `json:"kind"`
	Materialized string `json:"materialized,omitzero"`
	File         string `json:"file"`
	Description  string `json:"description,omitzero"`
	// Parents may lie outside the view. Children counts those outside too.
	Parents  []string `json:"parents"`
	Children int      `json:"children"`
	// Exposures are the names of the children of that kind.
	Exposures   []string     `json:"exposures,omitempty"`
	Closed      bool         `json:"closed"`
	OpenBecause string       `json:"open_because,omitzero"`
	Columns     []ViewColumn `json:"columns"`
}

// ViewColumn is a column of a ViewNode.
type ViewColumn struct {
	Column
	InheritedFrom string `json:"inherited_from,omitzero"`
	// To is set on a path. Its Column is "" where a node reads this one without handing it on.
	To []Origin `json:"to,omitempty"`
}

// Around is the view of a node and of the nearest nodes within depth edges up and down. Zero means DefaultDepth.
// The node's columns include the unlisted ones that others read.
func Around(s *snapshot.Snapshot, focus *snapshot.Node, depth int) *View {
	if depth <= 0 {
		depth = DefaultDepth
	}
	t := New(s)
	nodes := t.relatives(focus, depth, MaxViewNodes, t.drawnParents, t.drawnChildren)
	index := t.indexOf(slices.Concat(nodes, t.relatives(focus, math.MaxInt, math.MaxInt, t.readersOfUnlisted)))
	view := &View{Focus: t.publicID(focus.ID)}
	for _, node := range nodes {
		described := t.viewNode(node)
		for _, column := range index.Of(node).Columns {
			described.Columns = append(described.Columns, t.viewColumn(node, column.Name))
		}
		view.Nodes = append(view.Nodes, described)
	}
	return view
}

func (t *Tracer) readersOfUnlisted(node *snapshot.Node) []*snapshot.Node {
	if node.Signature.Closed {
		return nil
	}
	return t.children(node)
}

// Path is the view of all that a column comes from and all that it reaches. Each node has only its columns on that path.
func Path(s *snapshot.Snapshot, focus *snapshot.Node, column string) *View {
	t := New(s)
	up, down := t.Upstream(focus, column), t.Downstream(focus, column)
	p := path{Tracer: t, View: View{Focus: t.publicID(focus.ID), Column: up.Column}, shown: map[project.ID]*ViewNode{}, places: map[columnKey]int{}}
	for _, step := range Within(up, -1) {
		from := p.ends(step.Links())
		p.show(step).From = from
	}
	for _, step := range Within(down, -1) {
		if to := p.ends(step.Links()); step.Column != "" {
			p.show(step).To = to
		}
	}
	return &p.View
}

// path gathers the steps of two traces, which may spell an unlisted column in different ways.
type path struct {
	*Tracer
	View
	shown  map[project.ID]*ViewNode
	places map[columnKey]int
}

// show adds a step's node and column to the view. It returns the column, or nil for a step that has none.
func (p *path) show(step *Step) *ViewColumn {
	node := p.shown[step.Node.ID]
	if node == nil {
		node = p.viewNode(step.Node)
		p.shown[step.Node.ID], p.Nodes = node, append(p.Nodes, node)
	}
	if step.Column == "" {
		return nil
	}
	key, _ := p.locate(step.Node, step.Column)
	if _, placed := p.places[key]; !placed {
		column := p.viewColumn(step.Node, step.Column)
		column.From = []Origin{}
		p.places[key], node.Columns = len(node.Columns), append(node.Columns, column)
	}
	return &node.Columns[p.places[key]]
}

func (p *path) ends(links []Link) []Origin {
	ends := make([]Origin, len(links))
	for i, link := range links {
		ends[i] = Origin{Node: p.publicID(link.Node.ID), Kind: link.Label(), Path: link.Path}
		if column := p.show(link.Step); column != nil {
			ends[i].Column = column.Name
		}
	}
	return ends
}

func (t *Tracer) viewNode(node *snapshot.Node) *ViewNode {
	var parents []project.ID
	for _, parent := range t.drawnParents(node) {
		parents = append(parents, parent.ID)
	}
	children := t.drawnChildren(node)
	described := &ViewNode{
		ID: t.publicID(node.ID), Name: node.DisplayName(), Kind: string(node.Kind), Materialized: Materialized(node), File: node.File(),
		Description: NodeDescription(t.snapshot, node),
		Parents:     t.PublicIDs(parents), Children: len(children),
		Closed: node.Signature.Closed, OpenBecause: node.Signature.OpenBecause, Columns: []ViewColumn{},
	}
	for _, child := range children {
		if child.Kind == project.Exposure {
			described.Exposures = append(described.Exposures, child.Name)
		}
	}
	return described
}

// Materialized is how a model is built, and "" for any other node.
func Materialized(node *snapshot.Node) string {
	if node.Kind != project.Model {
		return ""
	}
	return node.Config().Materialized()
}

func (t *Tracer) viewColumn(node *snapshot.Node, name string) ViewColumn {
	_, index := t.locate(node, name)
	column, description := t.column(node, name, index), t.Describe(node, name)
	column.Description = description.Text
	return ViewColumn{Column: column, InheritedFrom: description.InheritedFrom}
}
