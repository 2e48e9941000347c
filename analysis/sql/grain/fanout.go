package grain

import (
	"slices"
	"strings"

	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// FanOut is an aggregate that takes one row in several times.
type FanOut struct {
	Call *syntax.Call
	facts.Repeat
	// CountsKey says that it counts a key of the rows that repeat, so that DISTINCT would mend it.
	CountsKey bool
}

// findFanOuts looks at each sum, average and count, in groups of the given keys or in its own window.
func (f *frame) findFanOuts(groupKeys set) {
	if f.lost || !slices.ContainsFunc(f.tables, (*table).hasRepeats) {
		return
	}
	for _, call := range f.calls {
		node, keys := call.Node, groupKeys
		name := strings.ToLower(node.Func.Name)
		if node.Distinct || len(node.Args) != 1 || !slices.Contains([]string{"sum", "avg", "count"}, name) {
			continue
		}
		if node.Over != nil {
			window := WindowOf(f.Node, node)
			if window == nil || f.Node.Grouped || f.Aggregates() {
				continue
			}
			for _, e := range window.PartitionBy {
				keys.add(f.termOf(f.operandOf(e)))
			}
		}
		f.checkAggregate(node, name == "count", keys)
	}
}

func (f *frame) checkAggregate(call *syntax.Call, counts bool, keys set) {
	var reads []operand
	add := func(o operand) { reads = append(reads, o) }
	if !f.passesValue(call.Args[0]) || !f.eachColumn(call.Args[0], add) || len(reads) == 0 {
		return
	}
	if call.Filter != nil {
		f.eachColumn(call.Filter, add)
	}
	// Grouping by a cast, a hash or a tidied form of a key is grouping by the key.
	for key := range keys.all() {
		if e := f.terms[key].expr; e != nil && (onlyTidies(e) || len(f.spellingOf(e).operands) > 0) {
			f.eachColumn(e, func(o operand) { keys.add(f.termOf(o)) })
		}
	}
	t := reads[0].table
	for _, p := range t.parts {
		if !t.holdsAll(p, reads) || p.Part != nil && t.narrowed {
			continue
		}
		for _, r := range f.standing(p, keys) {
			if isPerUnit(reads, &r.Repeat) || counts && r.Optional {
				continue // The count is then of the rows that have a match.
			}
			counted, isTerm := f.find(f.operandOf(call.Args[0]))
			countsKey := counts && isTerm && closure(f.rules, setOf(counted), everything).has(p.row)
			f.FanOuts = append(f.FanOuts, FanOut{call, r.Repeat, countsKey})
			return
		}
	}
}
