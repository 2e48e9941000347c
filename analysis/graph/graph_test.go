package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomGraph(seed uint64) (nodes []int, edges map[int][]int) {
	random := rand.New(rand.NewPCG(seed, 0))
	nodes, edges = random.Perm(1+random.IntN(12)), map[int][]int{}
	for range random.IntN(20) {
		from := random.IntN(len(nodes))
		edges[from] = append(edges[from], random.IntN(len(nodes)))
	}
	return nodes, edges
}

func reaches(edges map[int][]int, from, to int) bool {
	queue := slices.Clone(edges[from])
	for i := 0; i < len(queue); i++ {
		for _, next := range edges[queue[i]] {
			if !slices.Contains(queue, next) {
				queue = append(queue, next)
			}
		}
	}
	return slices.Contains(queue, to)
}

func TestComponentsFollowReachability(t *testing.T) {
	for seed := range uint64(500) {
		nodes, edges := randomGraph(seed)
		place, count := map[int]int{}, 0
		for component := range Components(nodes, func(n int) []int { return edges[n] }) {
			count++
			for _, node := range component {
				place[node] = count
			}
		}
		for _, a := range nodes {
			for _, b := range nodes {
				together := a == b || reaches(edges, a, b) && reaches(edges, b, a)
				if place[a] == 0 || together != (place[a] == place[b]) || reaches(edges, a, b) && place[a] < place[b] {
					t.Fatalf("seed %d: %d and %d are placed %v in %v", seed, a, b, place, edges)
				}
			}
		}
	}
}

func TestCyclesAreRealAndLeaveNone(t *testing.T) {
	for seed := range uint64(500) {
		nodes, edges := randomGraph(seed)
		for _, cycle := range Cycles(nodes, func(n int) []int { return edges[n] }) {
			for i, from := range cycle {
				to := cycle[(i+1)%len(cycle)]
				if !slices.Contains(edges[from], to) {
					t.Fatalf("seed %d: %v uses an edge that is not there, or is used twice", seed, cycle)
				}
				edges[from] = slices.DeleteFunc(edges[from], func(n int) bool { return n == to })
			}
		}
		if left := slices.IndexFunc(nodes, func(n int) bool { return reaches(edges, n, n) }); left >= 0 {
			t.Fatalf("seed %d: %d is still on a cycle", seed, nodes[left])
		}
	}
}
