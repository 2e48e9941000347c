// Package graph orders directed graphs and finds their cycles. A graph is a list of nodes and a function
// that gives the nodes which one depends on; those that are not in the list are ignored.
package graph

import (
	"cmp"
	"iter"
	"slices"
)

// Components yields the strongly connected components, each after all that it depends on (Tarjan's algorithm).
// A component is valid only until the next is yielded.
func Components[N comparable](nodes []N, dependencies func(N) []N) iter.Seq[[]N] {
	const unvisited, finished = 0, -1
	return func(yield func([]N) bool) {
		position := make(map[N]int, len(nodes))
		for _, node := range nodes {
			position[node] = unvisited
		}
		var stack []N
		stopped := false
		// visit returns the lowest position on the stack that node reaches.
		var visit func(node N) int
		visit = func(node N) int {
			stack = append(stack, node)
			own := len(stack)
			position[node] = own
			lowest := own
			for _, next := range dependencies(node) {
				switch at, listed := position[next]; {
				case !listed || at == finished:
				case at == unvisited:
					lowest = min(lowest, visit(next))
				default:
					lowest = min(lowest, at)
				}
			}
			if lowest == own {
				component := stack[own-1:]
				for _, member := range component {
					position[member] = finished
				}
				stopped = stopped || !yield(component)
				stack = stack[:own-1]
			}
			return lowest
		}
		for _, node := range nodes {
			if position[node] == unvisited && !stopped {
				visit(node)
			}
		}
	}
}

// Cycles returns short cycles that share no edge, such that none is left without their edges. One wrong edge thus gives
// one cycle, however many paths lead back to it. In each, a node depends on the next and the last on the first.
// The result does not depend on the order of nodes or of dependencies.
func Cycles[N cmp.Ordered](nodes []N, dependencies func(N) []N) [][]N {
	nodes = slices.Sorted(slices.Values(nodes))
	edges := make(map[N][]N, len(nodes))
	for _, node := range nodes {
		edges[node] = slices.Compact(slices.Sorted(slices.Values(dependencies(node))))
	}
	var cycles [][]N
	acyclic := map[N]bool{}
	for _, node := range nodes {
		for {
			member, found := onCycle(node, edges, acyclic, map[N]bool{})
			if !found {
				break
			}
			cycle := shortestCycle(member, edges)
			for i, from := range cycle {
				edges[from] = slices.DeleteFunc(edges[from], func(to N) bool { return to == cycle[(i+1)%len(cycle)] })
			}
			cycles = append(cycles, cycle)
		}
	}
	return cycles
}

// onCycle finds a node on a cycle that from reaches. It adds to acyclic the nodes that reach none.
func onCycle[N comparable](from N, edges map[N][]N, acyclic, entered map[N]bool) (member N, found bool) {
	if acyclic[from] || entered[from] {
		return from, !acyclic[from]
	}
	entered[from] = true
	for _, next := range edges[from] {
		if member, found := onCycle(next, edges, acyclic, entered); found {
			return member, true
		}
	}
	acyclic[from] = true
	return from, false
}

func shortestCycle[N comparable](start N, edges map[N][]N) []N {
	previous := map[N]N{}
	for queue := []N{start}; ; queue = queue[1:] {
		for _, next := range edges[queue[0]] {
			if next == start {
				cycle := []N{queue[0]}
				for node := queue[0]; node != start; cycle = append(cycle, node) {
					node = previous[node]
				}
				slices.Reverse(cycle)
				return cycle
			}
			if _, seen := previous[next]; !seen {
				previous[next], queue = queue[0], append(queue, next)
			}
		}
	}
}
