package selection

import (
	"maps"
	"slices"

	"runnel/analysis/snapshot"
)

// Around selects a node that the caller holds already, as "node", "+node", "node+" or "+node+" would.
func Around(s *snapshot.Snapshot, node *snapshot.Node, upstream, downstream bool, indirect Indirect) []*snapshot.Node {
	var reach term
	if upstream {
		reach.up = unbounded
	}
	if downstream {
		reach.down = unbounded
	}
	e := newEvaluator(s, indirect)
	chosen := e.withTests(e.withRelatives(set{node: true}, &reach), indirect)
	return slices.SortedFunc(maps.Keys(chosen.direct), snapshot.Compare)
}
