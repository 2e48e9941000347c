package lineage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// traceable are the kinds of node that have columns, in the order in which they claim a name.
var traceable = []project.Kind{
	project.Model, project.Seed, project.Snapshot, project.Source, project.Cube, project.Metric, project.SemanticModel,
	snapshot.OutsideTable,
}

// HasColumns reports whether nodes of a kind take part in column lineage.
func HasColumns(kind project.Kind) bool { return slices.Contains(traceable, kind) }

// Find reads NODE or NODE.COLUMN as a user types it: a node is its name, such as "orders", "orders.v2" or
// "shop.payments", or its id, such as "cube.orders". The column is "" when none is named.
func Find(s *snapshot.Snapshot, written string) (*snapshot.Node, string, error) {
	if node, column, found := FindPlain(s, written); found {
		return node, column, nil
	}
	nodes := namesOfNodes(s)
	var missingColumn error
	for end := len(written); end > 0; end = strings.LastIndexByte(written[:end], '.') {
		for _, node := range nodes[written[:end]] {
			column := strings.TrimPrefix(written[end:], ".")
			err := checkColumn(s, node, column)
			if err == nil {
				return node, column, nil
			}
			if missingColumn == nil {
				missingColumn = err
			}
		}
	}
	if missingColumn != nil {
		return nil, "", missingColumn
	}
	for end := len(written); end > 0; end = strings.LastIndexByte(written[:end], '.') {
		if hint := diag.DidYouMean(written[:end], maps.Keys(nodes)); hint != "" {
			return nil, "", fmt.Errorf("nothing is named '%s'%s", written[:end], hint)
		}
	}
	return nil, "", fmt.Errorf("'%s' names no model, seed, snapshot, source, cube or metric", written)
}

// FindPlain answers for the usual names, of a source or of a model with no namesake, without a look at every node.
// A node that does not list the column is returned, but is not found.
func FindPlain(s *snapshot.Snapshot, written string) (node *snapshot.Node, column string, found bool) {
	first, rest, _ := strings.Cut(written, ".")
	second, afterSecond, _ := strings.Cut(rest, ".")
	nodes, column := s.Named(project.Source, first+"."+second), afterSecond
	if len(nodes) == 0 {
		nodes, column = s.Named(project.Model, first), rest
	}
	mayMeanOther := strings.Contains(column, ".") || HasColumns(project.Kind(first))
	if mayMeanOther || len(nodes) != 1 || !nodes[0].Enabled || nodes[0].Version != "" {
		return nil, "", false
	}
	_, listed := nodes[0].Signature.Find(s.Project.Dialect, column)
	return nodes[0], column, column == "" || listed
}

func namesOfNodes(s *snapshot.Snapshot) map[string][]*snapshot.Node {
	nodes := map[string][]*snapshot.Node{}
	all := New(s).WithOutsideTables(s.Nodes())
	for _, kind := range traceable {
		for _, node := range all {
			if node.Kind != kind {
				continue
			}
			id := s.PublicID(node)
			names := []string{id, strings.TrimPrefix(id, string(kind)+".")}
			if node.Latest || kind == project.Source {
				names = append(names, node.Name)
			}
			for _, name := range names {
				nodes[name] = append(nodes[name], node)
			}
		}
	}
	return nodes
}

func checkColumn(s *snapshot.Snapshot, node *snapshot.Node, column string) error {
	if _, found := node.Signature.Find(s.Project.Dialect, column); found || column == "" || !node.Signature.Closed {
		return nil
	}
	var names []string
	for _, listed := range node.Signature.Columns {
		names = append(names, listed.Name)
	}
	if hint := diag.DidYouMean(column, slices.Values(names)); hint != "" {
		return fmt.Errorf("%s has no column '%s'%s", node.DisplayName(), column, hint)
	}
	return fmt.Errorf("%s has no column '%s'; it has %s", node.DisplayName(), column, strings.Join(names, ", "))
}
