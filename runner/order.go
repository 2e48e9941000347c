package runner

import (
	"math/big"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/runner/schedule"
)

// order gives a task for each selected node, and after those one for each other ancestor, through which order passes.
// As in dbt, a model waits for its unit tests, and for every test that reads nothing but its ancestors.
func order(s *snapshot.Snapshot, selected []*snapshot.Node) ([]*snapshot.Node, []schedule.Task) {
	g := &taskGraph{nodes: slices.Clone(selected), index: make(map[project.ID]int, len(selected)), ancestors: map[int]*big.Int{}}
	for i, node := range selected {
		g.index[node.ID] = i
	}
	for i := 0; i < len(g.nodes); i++ {
		var parents []int
		for _, parent := range s.Lookup(g.nodes[i].Parents) {
			if g.nodes[i].Follows(parent.ID) {
				parents = append(parents, g.add(parent))
			}
		}
		g.parents = append(g.parents, parents)
	}
	g.tasks, g.children = make([]schedule.Task, len(g.nodes)), make([][]int, len(g.nodes))
	for i, node := range g.nodes {
		g.tasks[i].After = slices.Clone(g.parents[i])
		for _, parent := range g.parents[i] {
			if !node.Kind.IsTest() {
				g.children[parent] = append(g.children[parent], i)
			}
		}
	}
	for i, node := range selected {
		switch {
		case len(g.parents[i]) == 0:
		case node.Kind == project.UnitTest:
			g.putBeforeModel(i)
		case node.Kind == project.Test:
			g.putBeforeReaders(i)
		}
	}
	g.putSeedsBeforeSources(selected)
	g.continuePastErrors(s, len(selected))
	return g.nodes, g.tasks
}

// continuePastErrors has the tasks below a model with `on_error: continue` wait for it, but depend only on its inputs.
func (g *taskGraph) continuePastErrors(s *snapshot.Snapshot, selected int) {
	continues := make([]bool, len(g.nodes))
	for i, node := range g.nodes[:selected] {
		continues[i] = node.Kind == project.Model && settings.Of(s, node).ContinueOnError
	}
	for i := range g.tasks {
		task := &g.tasks[i]
		pending, seen := task.After, map[int]bool{}
		if !slices.ContainsFunc(pending, func(before int) bool { return continues[before] }) {
			continue
		}
		for task.After = nil; len(pending) > 0; pending = pending[1:] {
			switch before := pending[0]; {
			case seen[before]:
			case continues[before]:
				task.Behind, pending = append(task.Behind, before), append(pending, g.tasks[before].After...)
			default:
				task.After = append(task.After, before)
			}
			seen[pending[0]] = true
		}
	}
}

// putSeedsBeforeSources has a source wait for the seed that makes its table, as sample data often does.
// It is no dependency, so a seed that fails skips nothing.
func (g *taskGraph) putSeedsBeforeSources(selected []*snapshot.Node) {
	seeds := map[string][]int{}
	for i, node := range selected {
		if node.Kind == project.Seed && len(node.Parents) == 0 {
			seeds[tableName(node)] = []int{i}
		}
	}
	for i, node := range g.nodes {
		if node.Kind == project.Source {
			g.tasks[i].Behind = seeds[tableName(node)]
		}
	}
}

func tableName(node *snapshot.Node) string {
	return strings.ToLower(node.Relation().Schema + "." + node.Relation().Identifier)
}

type taskGraph struct {
	nodes []*snapshot.Node
	index map[project.ID]int
	tasks []schedule.Task
	// children leave out tests.
	parents, children [][]int
	// ancestors are bit sets, made when first asked for.
	ancestors map[int]*big.Int
}

func (g *taskGraph) add(node *snapshot.Node) int {
	if _, known := g.index[node.ID]; !known {
		g.index[node.ID], g.nodes = len(g.nodes), append(g.nodes, node)
	}
	return g.index[node.ID]
}

// putBeforeModel runs a unit test once its model's inputs exist, since their columns shape the given rows.
func (g *taskGraph) putBeforeModel(test int) {
	// The parents are the model's versions. One that reads another can't wait for a test that waits for that other.
	versions := g.parents[test]
	g.tasks[test].After = nil
	for _, model := range versions {
		g.tasks[test].After = append(g.tasks[test].After, g.parents[model]...)
		isRead := func(other int) bool { return g.ancestorsOf(other).Bit(model) == 1 }
		if len(versions) == 1 || !slices.ContainsFunc(versions, isRead) {
			g.tasks[model].After = append(g.tasks[model].After, test)
		}
	}
}

// putBeforeReaders walks down from one of a test's parents to the first nodes that have them all as ancestors.
func (g *taskGraph) putBeforeReaders(test int) {
	first, others := g.parents[test][0], g.parents[test][1:]
	seen := map[int]bool{}
	for pending := []int{first}; len(pending) > 0; pending = pending[1:] {
		for _, child := range g.children[pending[0]] {
			if seen[child] {
				continue
			}
			seen[child] = true
			if slices.ContainsFunc(others, func(other int) bool { return g.ancestorsOf(child).Bit(other) == 0 }) {
				pending = append(pending, child)
			} else {
				g.tasks[child].After = append(g.tasks[child].After, test)
			}
		}
	}
}

func (g *taskGraph) ancestorsOf(node int) *big.Int {
	if known := g.ancestors[node]; known != nil {
		return known
	}
	set := new(big.Int)
	for _, parent := range g.parents[node] {
		set.Or(set, g.ancestorsOf(parent)).SetBit(set, parent, 1)
	}
	g.ancestors[node] = set
	return set
}
