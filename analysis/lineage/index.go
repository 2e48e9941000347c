package lineage

import (
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
)

// Index is every column of some nodes, with its edges in both directions. Following the edges gives what a Tracer does.
// A Tracer is the cheaper way to follow a few columns, and an Index the cheaper way to list them all.
type Index struct {
	Nodes []*IndexedNode

	tracer *Tracer
	byID   map[project.ID]*IndexedNode
	// heirs are the nodes whose `*` hands on columns of a node without listing them.
	heirs map[*IndexedNode][]*IndexedNode
	// unlinked are the columns whose edges are still to be found.
	unlinked []columnAt
}

// IndexedNode is a node of an Index.
type IndexedNode struct {
	*snapshot.Node
	PublicID string
	// Parents and Children are the drawn nodes one edge away, as far as they are in the index.
	Parents, Children []*IndexedNode
	// Columns are those that the node lists, then those of an open node that YAML, a reader or a `*` reveals.
	Columns []IndexedColumn

	unlisted map[string]int
}

// IndexedColumn is a column of an IndexedNode.
type IndexedColumn struct {
	Name, Stop string
	From, To   []Edge
}

// Edge leads to a column of a node, by its place in the node's Columns.
type Edge struct {
	Node *IndexedNode
	// Column is NoColumn where the node reads a column without handing it on.
	Column int
	Kind   bind.Kind
}

// NoColumn is the Column of an Edge that reaches no output.
const NoColumn = -1

// Label is as Link.Label.
func (e Edge) Label() string { return label(e.Kind, e.Column != NoColumn) }

type columnAt struct {
	node  *IndexedNode
	index int
}

// Index links the columns of the whole project, and of the tables outside it that it reads.
func (t *Tracer) Index() *Index {
	nodes := slices.DeleteFunc(t.snapshot.Nodes(), func(node *snapshot.Node) bool { return !IsDrawn(node) && !readsColumns(node) })
	return t.indexOf(t.WithOutsideTables(nodes))
}

// readsColumns picks the singular tests, analyses and the like that a downstream trace can reach.
func readsColumns(node *snapshot.Node) bool {
	l := node.Lineage
	return node.Test == nil && len(l.Columns)+len(l.Conditions)+len(l.Uses)+len(l.Passthrough) > 0
}

func (t *Tracer) indexOf(nodes []*snapshot.Node) *Index {
	x := &Index{tracer: t, byID: make(map[project.ID]*IndexedNode, len(nodes)), heirs: map[*IndexedNode][]*IndexedNode{}}
	for _, node := range nodes {
		if x.byID[node.ID] == nil {
			x.add(node)
		}
	}
	for _, node := range x.Nodes {
		x.linkNode(node)
	}
	for _, node := range x.Nodes {
		for i := range node.Signature.Columns {
			x.linkColumn(columnAt{node, i})
		}
		for _, origin := range slices.Concat(node.Lineage.Conditions, node.Lineage.Uses) {
			x.linkOrigin(origin, columnAt{node, NoColumn})
		}
		for _, declared := range node.Properties.Columns {
			if !node.Signature.Closed {
				x.column(node, declared.Name)
			}
		}
	}
	for i := 0; i < len(x.unlinked); i++ {
		x.linkColumn(x.unlinked[i])
	}
	return x
}

// Of finds a node in the index, or returns nil.
func (x *Index) Of(node *snapshot.Node) *IndexedNode { return x.byID[node.ID] }

// Column finds a column of a node in any spelling. It adds and links one that nothing has revealed so far.
func (x *Index) Column(node *IndexedNode, name string) int {
	known := len(x.unlinked)
	index := x.column(node, name)
	for i := known; i < len(x.unlinked); i++ {
		x.linkColumn(x.unlinked[i])
	}
	return index
}

// Type spells the type of one of a node's Columns. It is "" when unknown.
func (x *Index) Type(node *IndexedNode, column int) string {
	if column >= len(node.Signature.Columns) {
		return ""
	}
	return node.Signature.Columns[column].Type.Spell(x.tracer.snapshot.Dialect().Types)
}

func (x *Index) add(node *snapshot.Node) {
	indexed := &IndexedNode{Node: node, PublicID: x.tracer.snapshot.PublicID(node), Columns: make([]IndexedColumn, len(node.Signature.Columns))}
	for i, column := range node.Signature.Columns {
		indexed.Columns[i].Name = column.Name
	}
	x.Nodes, x.byID[node.ID] = append(x.Nodes, indexed), indexed
}

// origin finds the node that an id in a query's lineage stands for, or returns nil.
func (x *Index) origin(id project.ID) *IndexedNode {
	if indexed := x.byID[id]; indexed != nil {
		return indexed
	}
	if node := x.tracer.node(id); node != nil {
		return x.byID[node.ID]
	}
	return nil
}

func (x *Index) linkNode(node *IndexedNode) {
	for _, above := range x.tracer.drawnParents(node.Node) {
		if parent := x.byID[above.ID]; parent != nil {
			node.Parents = append(node.Parents, parent)
			if IsDrawn(node.Node) {
				parent.Children = append(parent.Children, node)
			}
		}
	}
	for _, id := range node.Lineage.Passthrough {
		if parent := x.origin(id); parent != nil && parent != node {
			x.heirs[parent] = append(x.heirs[parent], node)
		}
	}
}

func (x *Index) linkColumn(at columnAt) {
	node, name, listedAt := at.node, at.node.Columns[at.index].Name, at.index
	if at.index >= len(node.Signature.Columns) {
		listedAt = -1
	}
	from := x.tracer.origins(node.Node, name, listedAt)
	node.Columns[at.index].Stop = from.Stop
	for _, origin := range from.From {
		x.linkOrigin(origin, at)
	}
	for _, heir := range x.heirs[node] {
		if _, shadow := x.tracer.locate(heir.Node, name); shadow < 0 && x.tracer.handsOnUnlisted(heir.Node, node.Node, listedAt >= 0) {
			handedOn := Edge{heir, x.column(heir, name), bind.Direct}
			node.Columns[at.index].To = append(node.Columns[at.index].To, handedOn)
		}
	}
}

func (x *Index) linkOrigin(origin bind.Origin, reader columnAt) {
	parent := x.origin(origin.Node)
	if parent == nil {
		return
	}
	index := x.column(parent, origin.Column)
	if reader.index != NoColumn {
		from := &reader.node.Columns[reader.index].From
		*from = append(*from, Edge{parent, index, origin.Kind})
	}
	// The edge down to a column that its node does not list is made with the `*` that hands it on.
	if reader.index < len(reader.node.Signature.Columns) {
		parent.Columns[index].To = append(parent.Columns[index].To, Edge{reader.node, reader.index, origin.Kind})
	}
}

func (x *Index) column(node *IndexedNode, name string) int {
	if index, listed := node.Signature.Find(x.tracer.snapshot.Project.Dialect, name); listed {
		return index
	}
	key, _ := x.tracer.locate(node.Node, name)
	if index, known := node.unlisted[key.name]; known {
		return index
	}
	if node.unlisted == nil {
		node.unlisted = map[string]int{}
	}
	index := len(node.Columns)
	node.unlisted[key.name], node.Columns = index, append(node.Columns, IndexedColumn{Name: name})
	x.unlinked = append(x.unlinked, columnAt{node, index})
	return index
}
