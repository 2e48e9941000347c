// Package compare tells what changed between two revisions of a project, and what each change touches downstream.
package compare

import (
	"context"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/grain/facts"
)

// Change is what happened to a node or a column.
type Change string

// The changes. Only nodes are Modified, and only columns are Retyped or Redefined.
const (
	Added     Change = "added"
	Removed   Change = "removed"
	Modified  Change = "modified"
	Retyped   Change = "retyped"
	Redefined Change = "redefined"
)

// Node is a node that changed.
type Node struct {
	ID      string   `json:"id"`
	File    string   `json:"file"`
	Change  Change   `json:"change"`
	Columns []Column `json:"columns"`
	// Rows says that something other than the columns changed, such as a filter or a join.
	Rows bool `json:"rows"`
	// Grain is nil unless the node's keys are others than before.
	Grain *Grain `json:"grain,omitzero"`
	// Downstream lists all descendants of a node that was removed or whose rows may differ.
	Downstream []string `json:"downstream"`
}

// Grain is the smallest sets of columns that were known to be unique, and those that are now.
type Grain struct {
	Old []facts.Names `json:"old"`
	New []facts.Names `json:"new"`
}

// compareGrain finds no change while every old key still holds and none is smaller, as when a test is added.
func compareGrain(old, node *snapshot.Node) *Grain {
	before, after := old.Signature.Facts().KeyColumns(), node.Signature.Facts().KeyColumns()
	isLost := func(key facts.Names) bool {
		return !slices.ContainsFunc(after, func(kept facts.Names) bool { return len(kept) == len(key) && kept.Within(key) })
	}
	if !slices.ContainsFunc(before, isLost) || isUncertain(node) {
		return nil
	}
	return &Grain{before, after}
}

// Column is a column that changed. Types are "" when unknown.
type Column struct {
	Name       string `json:"name"`
	Change     Change `json:"change"`
	OldType    string `json:"old_type"`
	NewType    string `json:"new_type"`
	Downstream []Use  `json:"downstream"`
}

// Use is a column that is made from a changed one, or with no Column a node that joins or filters on such.
type Use struct {
	Node   string `json:"node"`
	Column string `json:"column,omitzero"`
}

// side is one of the two revisions.
type side struct {
	*snapshot.Snapshot
	tracer *lineage.Tracer
	nodes  map[string]*snapshot.Node
}

func newSide(s *snapshot.Snapshot) *side {
	nodes := map[string]*snapshot.Node{}
	for node := range s.All() {
		if node.Enabled && lineage.HasColumns(node.Kind) {
			nodes[s.PublicID(node)] = node
		}
	}
	return &side{s, lineage.New(s), nodes}
}

// Snapshots lists, by id, the nodes with columns that differ between base and head. The list is never nil.
func Snapshots(ctx context.Context, base, head *snapshot.Snapshot) []Node {
	before, after := newSide(base), newSide(head)
	changes := []Node{}
	for id, node := range before.nodes {
		if after.nodes[id] == nil {
			changes = append(changes, Node{ID: id, File: node.File(), Change: Removed, Columns: []Column{}, Downstream: before.descendants(node)})
		}
	}
	for id, node := range after.nodes {
		old := before.nodes[id]
		if old == node {
			continue
		}
		change := Node{ID: id, File: node.File(), Change: Added, Columns: []Column{}, Downstream: []string{}}
		if old != nil {
			change.Change = Modified
			change.Columns, change.Rows = compareNode(ctx, before, after, old, node)
			change.Grain = compareGrain(old, node)
		}
		if change.Rows {
			change.Downstream = after.descendants(node)
		}
		if change.Change == Added || change.Rows || len(change.Columns) > 0 || change.Grain != nil {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, func(a, b Node) int { return strings.Compare(a.ID, b.ID) })
	return changes
}

func compareNode(ctx context.Context, before, after *side, old, node *snapshot.Node) (columns []Column, rows bool) {
	var oldQuery, newQuery definition
	if !sameText(old, node) {
		oldQuery, newQuery = define(ctx, before.Snapshot, old), define(ctx, after.Snapshot, node)
	}
	oldTable, newTable := before.tracer.Table(old), after.tracer.Table(node)
	columns = []Column{}
	for i, column := range newTable.Columns {
		change := Column{Name: column.Name, NewType: column.Type, Change: Added}
		if at, kept := old.Signature.Find(before.Project.Dialect, column.Name); kept {
			change.OldType = oldTable.Columns[at].Type
			switch {
			case change.OldType != change.NewType && change.OldType != "" && change.NewType != "":
				change.Change = Retyped
			case oldQuery.column(at) != newQuery.column(i) || !sameOrigins(oldTable.Columns[at], column):
				change.Change = Redefined
			default:
				continue
			}
		} else if isUncertain(old) {
			continue
		}
		change.Downstream = after.uses(node, column.Name)
		columns = append(columns, change)
	}
	for _, column := range oldTable.Columns {
		if _, kept := node.Signature.Find(after.Project.Dialect, column.Name); !kept && !isUncertain(node) {
			columns = append(columns, Column{Name: column.Name, Change: Removed, OldType: column.Type, Downstream: before.uses(old, column.Name)})
		}
	}
	unexplained := oldQuery.whole != newQuery.whole && len(columns) == 0
	return columns, oldQuery.skeleton != newQuery.skeleton || unexplained
}

// isUncertain says that a node's query did not parse, so that its columns are not known rather than gone.
func isUncertain(node *snapshot.Node) bool {
	return node.Template.Text != "" && !node.Parsed && !node.Signature.Closed
}

// sameText spares nearly every node a second analysis.
func sameText(old, node *snapshot.Node) bool {
	a, b := old.Discovery.Output, node.Discovery.Output
	sameSQL := a != nil && b != nil && a.SQL == b.SQL && !a.AskedIncremental
	return sameSQL && node.Kind.Namespace() == project.Model &&
		slices.EqualFunc(old.Edges, node.Edges, func(a, b snapshot.Edge) bool { return a.Target == b.Target })
}

// sameOrigins gives the benefit of the doubt to a trace that is not whole.
func sameOrigins(a, b lineage.Column) bool {
	asSet := func(origins []lineage.Origin) map[Use]bool {
		set := map[Use]bool{}
		for _, origin := range origins {
			set[Use{origin.Node, strings.ToLower(origin.Column)}] = true
		}
		return set
	}
	return a.Stop != "" || b.Stop != "" || slices.Equal(a.From, b.From) || maps.Equal(asSet(a.From), asSet(b.From))
}

func (s *side) uses(node *snapshot.Node, column string) []Use {
	uses := []Use{}
	for _, step := range lineage.Within(s.tracer.Downstream(node, column), -1)[1:] {
		uses = append(uses, Use{s.PublicID(step.Node), step.Column})
	}
	return uses
}

func (s *side) descendants(node *snapshot.Node) []string {
	ids := []string{}
	for _, descendant := range s.tracer.Descendants(node)[1:] {
		ids = append(ids, s.PublicID(descendant))
	}
	return ids
}
