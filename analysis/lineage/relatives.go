package lineage

import (
	"math"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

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
