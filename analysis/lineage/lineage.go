// Package lineage follows columns through a snapshot, upstream and downstream.
//
// A trace is a graph of Steps in which each column appears once, however many paths reach it,
// so its size is linear in the columns and edges that it touches.
package lineage

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
)

// Step is a column that a trace reached.
type Step struct {
	Node *snapshot.Node
	// Column is "" in a downstream trace for a node that reads a column without handing it on, as in a filter.
	Column string
	Type   types.Type
	// Stop says why the trace is not whole beyond this step.
	Stop string

	links  []Link
	follow func() []Link
}

// Links lead on, in the direction of the trace. They are found when first asked for, so a trace costs only what is read of it.
func (s *Step) Links() []Link {
	if s.follow != nil {
		s.links, s.follow = s.follow(), nil
	}
	return s.links
}

// Link is an edge of a trace.
type Link struct {
	*Step
	Kind bind.Kind
	// Path is the struct field or JSON path that is taken from the upstream column, if any.
	Path string
}

// Name is the node's name and the column's, or the first alone when the step is a whole node or a metric.
func (s *Step) Name() string {
	if s.Column == "" || s.Node.Kind == project.Metric {
		return NameOf(s.Node)
	}
	return NameOf(s.Node) + "." + s.Column
}

// NameOf names a relation as users do. Other nodes get their kind in front, since a cube is often named like its model.
func NameOf(node *snapshot.Node) string {
	if node.Kind.IsRelation() || node.Kind == snapshot.OutsideTable {
		return node.DisplayName()
	}
	return string(node.Kind) + "." + node.DisplayName()
}

// Label is the link's kind, or "USED" for a read that is no join, no filter and reaches no output.
func (l Link) Label() string { return label(l.Kind, l.Column != "") }

func label(kind bind.Kind, reachesOutput bool) string {
	if !reachesOutput && kind < bind.Joined {
		return "USED"
	}
	return kind.String()
}

// Tracer makes traces that share their steps, so tracing many columns costs no more than the edges between them.
// It is for one goroutine.
type Tracer struct {
	snapshot *snapshot.Snapshot
	up, down map[columnKey]*Step
	readers  map[columnKey][]reader
	indexed  map[project.ID]bool
	// publicIDs caches Snapshot.PublicID.
	publicIDs map[project.ID]string
	// nodes caches Snapshot.Origin, which makes a new node each time for a table outside the project.
	nodes map[project.ID]*snapshot.Node
	// descriptions caches Describe, by node and by the name in the column's key.
	descriptions map[project.ID]map[string]Description
}

// New makes a tracer. It does no work until it is asked.
func New(s *snapshot.Snapshot) *Tracer {
	return &Tracer{
		snapshot:     s,
		up:           map[columnKey]*Step{},
		down:         map[columnKey]*Step{},
		readers:      map[columnKey][]reader{},
		indexed:      map[project.ID]bool{},
		publicIDs:    map[project.ID]string{},
		nodes:        map[project.ID]*snapshot.Node{},
		descriptions: map[project.ID]map[string]Description{},
	}
}

// node returns the node that an id in a query's lineage stands for, or nil.
func (t *Tracer) node(id project.ID) *snapshot.Node {
	if node := t.snapshot.Node(id); node != nil {
		return node
	}
	if t.nodes[id] == nil {
		t.nodes[id] = t.snapshot.Origin(id)
	}
	return t.nodes[id]
}

// Upstream traces a column to its sources. The column may be one that an open node does not list.
func (t *Tracer) Upstream(node *snapshot.Node, column string) *Step {
	key, index := t.locate(node, column)
	if step := t.up[key]; step != nil {
		return step
	}
	step := newStep(node, column, index)
	t.up[key] = step
	from := t.origins(node, column, index)
	step.Stop, step.follow = from.Stop, func() []Link { return t.Origins(from.From) }
	return step
}

// Trace follows one column in either direction, or each column that the node lists when column is "".
func (t *Tracer) Trace(node *snapshot.Node, column string, downstream bool) []*Step {
	follow := t.Upstream
	if downstream {
		follow = t.Downstream
	}
	if column != "" {
		return []*Step{follow(node, column)}
	}
	steps := make([]*Step, len(node.Signature.Columns))
	for i, listed := range node.Signature.Columns {
		steps[i] = follow(node, listed.Name)
	}
	return steps
}

// Origins traces on from origins that belong to no node's output, such as those of a CTE's column.
func (t *Tracer) Origins(origins []bind.Origin) []Link {
	links := make([]Link, 0, len(origins))
	for _, origin := range origins {
		if parent := t.node(origin.Node); parent != nil {
			links = append(links, Link{t.Upstream(parent, origin.Column), origin.Kind, origin.Path})
		}
	}
	return links
}

func (t *Tracer) origins(node *snapshot.Node, column string, index int) bind.ColumnLineage {
	through := node.Lineage.Passthrough
	switch {
	case index >= len(node.Lineage.Columns):
		// Seeds and sources have columns and no lineage.
		return bind.ColumnLineage{}
	case index >= 0:
		return node.Lineage.Columns[index]
	case node.Signature.Closed:
		return bind.ColumnLineage{Stop: node.DisplayName() + " has no such column"}
	case node.Kind == project.Source, node.Kind == snapshot.OutsideTable:
		return bind.ColumnLineage{}
	case len(through) == 0:
		return bind.ColumnLineage{Stop: node.Signature.OpenBecause}
	case len(through) == 1:
		return bind.ColumnLineage{From: []bind.Origin{{Node: through[0], Column: column}}}
	}
	return bind.ColumnLineage{Stop: "it may come from any of " + t.names(through)}
}

func (t *Tracer) names(ids []project.ID) string {
	var names []string
	for _, id := range ids {
		if node := t.node(id); node != nil {
			names = append(names, node.DisplayName())
		}
	}
	return strings.Join(names, ", ")
}

// reader is one use of a column by a child. Its column is "" when the use reaches no output.
type reader struct {
	node   *snapshot.Node
	column string
	origin *bind.Origin
}

// Downstream traces a column to everything that is made from it, and to the nodes that join or filter on any of that.
func (t *Tracer) Downstream(node *snapshot.Node, column string) *Step {
	key, index := t.locate(node, column)
	if step := t.down[key]; step != nil {
		return step
	}
	step := newStep(node, column, index)
	t.down[key] = step
	if column != "" {
		step.follow = func() []Link { return t.uses(node, column, key, index >= 0) }
	}
	return step
}

func (t *Tracer) uses(node *snapshot.Node, column string, key columnKey, listed bool) []Link {
	var links []Link
	for _, child := range t.children(node) {
		t.index(child)
		if !t.handsOnUnlisted(child, node, listed) {
			continue
		}
		if _, shadow := t.locate(child, column); shadow < 0 {
			links = append(links, Link{Step: t.Downstream(child, column)})
		}
	}
	for _, use := range t.readers[key] {
		links = append(links, Link{t.Downstream(use.node, use.column), use.origin.Kind, use.origin.Path})
	}
	return withoutRepeats(links)
}

// handsOnUnlisted reports whether a `*` of a child brings a column of a node without the child listing it.
// A child that has the node's table hard-coded lists none of its columns.
func (t *Tracer) handsOnUnlisted(child, node *snapshot.Node, listed bool) bool {
	return slices.ContainsFunc(child.Lineage.Passthrough, func(id project.ID) bool {
		if bind.HardCodedName(id) == nil {
			return id == node.ID && !listed
		}
		return t.node(id).ID == node.ID
	})
}

// readersOf lists the nodes that depend on a node, and those that have its table hard-coded.
func (t *Tracer) readersOf(node *snapshot.Node) []*snapshot.Node {
	readers := t.snapshot.Lookup(t.snapshot.Children(node.ID))
	for _, reader := range t.snapshot.ReadersByName(node) {
		if reader.ID != node.ID && !slices.Contains(reader.Parents, node.ID) {
			readers = append(readers, reader)
		}
	}
	return readers
}

// ParentsOf lists the nodes that a node depends on, and the tables that it has hard-coded.
func (t *Tracer) ParentsOf(node *snapshot.Node) []*snapshot.Node {
	parents := t.snapshot.Lookup(node.Parents)
	for _, id := range node.Lineage.HardCoded {
		if table := t.node(id); table.ID != node.ID && !slices.Contains(parents, table) {
			parents = append(parents, table)
		}
	}
	return parents
}

// children leaves out generic tests, whose queries are a macro's business.
func (t *Tracer) children(node *snapshot.Node) []*snapshot.Node {
	return slices.DeleteFunc(t.readersOf(node), func(child *snapshot.Node) bool { return !child.Enabled || child.Test != nil })
}

// index files each of a node's origins under the upstream column.
func (t *Tracer) index(node *snapshot.Node) {
	if t.indexed[node.ID] {
		return
	}
	t.indexed[node.ID] = true
	add := func(column string, origins []bind.Origin) {
		for i := range origins {
			if parent := t.node(origins[i].Node); parent != nil {
				key, _ := t.locate(parent, origins[i].Column)
				t.readers[key] = append(t.readers[key], reader{node, column, &origins[i]})
			}
		}
	}
	for i, column := range node.Lineage.Columns {
		add(node.Signature.Columns[i].Name, column.From)
	}
	add("", node.Lineage.Conditions)
	add("", node.Lineage.Uses)
}

func withoutRepeats(links []Link) []Link {
	slices.SortFunc(links, compareLinks)
	return slices.Compact(links)
}

// columnKey is the same for every spelling of a column.
type columnKey struct {
	node project.ID
	name string
}

// locate gives a column's key and its index in the node's signature, or -1.
func (t *Tracer) locate(node *snapshot.Node, column string) (columnKey, int) {
	if index, found := node.Signature.Find(t.snapshot.Project.Dialect, column); found && column != "" {
		return columnKey{node.ID, node.Signature.Columns[index].Name}, index
	}
	return columnKey{node.ID, strings.ToLower(column)}, -1
}

func newStep(node *snapshot.Node, column string, index int) *Step {
	if index < 0 {
		return &Step{Node: node, Column: column}
	}
	listed := node.Signature.Columns[index]
	return &Step{Node: node, Column: listed.Name, Type: listed.Type}
}
