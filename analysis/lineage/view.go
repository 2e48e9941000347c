package lineage

import (
	"math"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

const (
	// DefaultDepth is how far Around looks when it is given no depth.
	DefaultDepth = 3
	// MaxViewNodes bounds Around, so that a view stays readable and quick to send.
	MaxViewNodes = 120
)

// View is what the lineage panel and the HTML page draw.
type View struct {
	// Focus is the id of the node to start at, or "". Column is the column to light, or "".
	Focus  string      `json:"focus"`
	Column string      `json:"column"`
	Nodes  []*ViewNode `json:"nodes"`
}

// ViewNode is a node with its columns, which include the unlisted ones that other nodes of the view read.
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
	*Table
}

// Around is the view of a node and of the nearest nodes within depth edges up and down. Zero means DefaultDepth.
func Around(s *snapshot.Snapshot, focus *snapshot.Node, column string, depth int) *View {
	if depth <= 0 {
		depth = DefaultDepth
	}
	t := New(s)
	nodes := t.relatives(focus, depth, MaxViewNodes, t.drawnParents, t.drawnChildren)
	return t.View(nodes, focus, column)
}

// Ancestors lists a node and all that it is made from.
func (t *Tracer) Ancestors(node *snapshot.Node) []*snapshot.Node {
	return t.relatives(node, math.MaxInt, math.MaxInt, t.drawnParents)
}

// Descendants lists a node and all that is made from it, without tests.
func (t *Tracer) Descendants(node *snapshot.Node) []*snapshot.Node {
	return t.relatives(node, math.MaxInt, math.MaxInt, t.drawnChildren)
}

// IsDrawn reports whether a node belongs in a picture of the project. Tests would crowd it.
func IsDrawn(node *snapshot.Node) bool { return HasColumns(node.Kind) || node.Kind == project.Exposure }

func (t *Tracer) drawnParents(node *snapshot.Node) []*snapshot.Node { return drawn(t.ParentsOf(node)) }

func (t *Tracer) drawnChildren(node *snapshot.Node) []*snapshot.Node {
	return drawn(t.readersOf(node))
}

func drawn(all []*snapshot.Node) []*snapshot.Node {
	nodes := slices.DeleteFunc(all, func(node *snapshot.Node) bool { return !IsDrawn(node) })
	slices.SortFunc(nodes, snapshot.Compare)
	return nodes
}

// direction gives the nodes one edge up or down from a node.
type direction func(*snapshot.Node) []*snapshot.Node

// relatives goes one edge further in each direction in turn, so a limit cuts off the farthest.
func (t *Tracer) relatives(start *snapshot.Node, depth, limit int, directions ...direction) []*snapshot.Node {
	found, seen := []*snapshot.Node{start}, map[*snapshot.Node]bool{start: true}
	layers := slices.Repeat([][]*snapshot.Node{{start}}, len(directions))
	for before := 0; depth > 0 && before < len(found); depth-- {
		before = len(found)
		for i, next := range directions {
			layerStart := len(found)
			for _, node := range layers[i] {
				for _, relative := range next(node) {
					if !seen[relative] && len(found) < limit {
						seen[relative] = true
						found = append(found, relative)
					}
				}
			}
			layers[i] = found[layerStart:]
		}
	}
	return found
}

// View describes some nodes for drawing. With no focus, it adds the tables outside the project that they read.
func (t *Tracer) View(nodes []*snapshot.Node, focus *snapshot.Node, column string) *View {
	view := &View{Column: column, Nodes: []*ViewNode{}}
	if focus != nil {
		view.Focus = t.publicID(focus.ID)
	}
	shown := map[string]*shownNode{}
	if focus == nil {
		nodes = t.WithOutsideTables(nodes)
	}
	for _, node := range nodes {
		if (IsDrawn(node) || node == focus) && shown[t.publicID(node.ID)] == nil {
			described := t.viewNode(node)
			view.Nodes = append(view.Nodes, described)
			shown[described.ID] = &shownNode{described, node, map[string]string{}}
		}
	}
	for _, node := range view.Nodes {
		for _, column := range node.Columns {
			t.showOrigins(shown, column.From)
		}
		t.showOrigins(shown, node.Conditions)
	}
	return view
}

func (t *Tracer) viewNode(node *snapshot.Node) *ViewNode {
	var parents []project.ID
	for _, parent := range t.ParentsOf(node) {
		parents = append(parents, parent.ID)
	}
	described := &ViewNode{
		ID: t.publicID(node.ID), Name: node.DisplayName(), Kind: string(node.Kind), File: node.File(),
		Description: t.snapshot.Describe(node.Package, node.Properties.Description),
		Parents:     t.PublicIDs(parents), Children: len(t.drawnChildren(node)), Table: t.Table(node),
	}
	if node.Kind == project.Model {
		described.Materialized = node.Config().Materialized()
	}
	for i, description := range Descriptions(t.snapshot, node) {
		described.Columns[i].Description = description
	}
	return described
}

// Descriptions is parallel to a node's columns.
func Descriptions(s *snapshot.Snapshot, node *snapshot.Node) []string {
	descriptions := make([]string, len(node.Signature.Columns))
	for _, declared := range node.Properties.Columns {
		if index, found := node.Signature.Find(s.Project.Dialect, declared.Name); found {
			descriptions[index] = strings.TrimSpace(s.Describe(node.Package, declared.Description))
		}
	}
	return descriptions
}

type shownNode struct {
	*ViewNode
	node *snapshot.Node
	// unlisted gives the spelling under which each unlisted column was added.
	unlisted map[string]string
}

// showOrigins makes each origin name a column of the view, adding those that an open node does not list.
func (t *Tracer) showOrigins(shown map[string]*shownNode, origins []Origin) {
	for i, origin := range origins {
		parent := shown[origin.Node]
		if parent == nil {
			continue
		}
		key, index := t.locate(parent.node, origin.Column)
		if index >= 0 {
			origins[i].Column = key.name
			continue
		}
		if parent.unlisted[key.name] == "" {
			parent.unlisted[key.name] = origin.Column
			added := t.column(parent.node, origin.Column, index)
			parent.Columns = append(parent.Columns, added)
			t.showOrigins(shown, added.From)
		}
		origins[i].Column = parent.unlisted[key.name]
	}
}

// WithOutsideTables adds to some nodes the tables outside the project that they read.
func (t *Tracer) WithOutsideTables(nodes []*snapshot.Node) []*snapshot.Node {
	all, seen := slices.Clip(nodes), map[project.ID]bool{}
	for _, node := range nodes {
		for _, id := range node.Lineage.HardCoded {
			if table := t.node(id); table.Kind == snapshot.OutsideTable && !seen[id] {
				all, seen[id] = append(all, table), true
			}
		}
	}
	return all
}
