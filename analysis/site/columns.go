package site

import (
	"slices"

	"runnel/analysis/lineage"
)

// columnsPart is what the explorer and a node's page need of some nodes.
type columnsPart struct {
	Nodes []nodeColumns `json:"nodes"`
	// Texts has each description once, and the empty one first. A Description is a place here.
	Texts []prose `json:"texts"`
	// Kinds are the labels of the edges.
	Kinds []string `json:"kinds"`

	textNumbers map[string]int
}

type nodeColumns struct {
	Description int      `json:"description,omitzero"`
	OpenBecause string   `json:"open_because,omitzero"`
	Columns     []column `json:"columns"`
}

type column struct {
	Name          string `json:"name"`
	Type          string `json:"type,omitzero"`
	Description   int    `json:"description,omitzero"`
	InheritedFrom string `json:"inherited_from,omitzero"`
	Stop          string `json:"stop,omitzero"`
	From          []edge `json:"from,omitempty"`
	To            []edge `json:"to,omitempty"`
}

// edge is the number of a node, the place of one of its columns or -1, and a place in Kinds.
type edge [3]int

const leavesSelection = "it goes on to nodes that were not selected for this page"

func (b *builder) columnsPart(nodes []*lineage.IndexedNode) *columnsPart {
	part := &columnsPart{Nodes: make([]nodeColumns, len(nodes)), Texts: []prose{{}}, Kinds: []string{}, textNumbers: map[string]int{"": 0}}
	for i, node := range nodes {
		part.Nodes[i] = nodeColumns{
			Description: part.text(lineage.NodeDescription(b.snapshot, node.Node)),
			OpenBecause: node.Signature.OpenBecause, Columns: make([]column, len(node.Columns)),
		}
		for at, indexed := range node.Columns {
			description := b.tracer.Describe(node.Node, indexed.Name)
			packed := column{
				Name: indexed.Name, Type: b.index.Type(node, at), Stop: indexed.Stop,
				Description: part.text(description.Text), InheritedFrom: description.InheritedFrom,
				From: b.edges(part, indexed.From), To: b.edges(part, indexed.To),
			}
			if len(packed.From) < len(indexed.From) || len(packed.To) < len(indexed.To) {
				packed.Stop = leavesSelection
			}
			part.Nodes[i].Columns[at] = packed
		}
	}
	return part
}

func (b *builder) edges(part *columnsPart, edges []lineage.Edge) []edge {
	packed := make([]edge, 0, len(edges))
	for _, e := range edges {
		if number, published := b.numbers[e.Node]; published {
			packed = append(packed, edge{number, e.Column, part.kind(e.Label())})
		}
	}
	return packed
}

func (p *columnsPart) kind(label string) int {
	if !slices.Contains(p.Kinds, label) {
		p.Kinds = append(p.Kinds, label)
	}
	return slices.Index(p.Kinds, label)
}

func (p *columnsPart) text(markdown string) int {
	number, known := p.textNumbers[markdown]
	if !known {
		number = len(p.Texts)
		p.textNumbers[markdown], p.Texts = number, append(p.Texts, newProse(markdown))
	}
	return number
}
