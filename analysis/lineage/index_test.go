package lineage_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/lineage"
)

func randomQueries(seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 3))
	shapes := []string{
		"select x.a, y.b from {{ ref('m%d') }} x join {{ ref('m%d') }} y on x.b = y.A",
		"select x.b as a, x.a + y.A as b from {{ ref('m%d') }} x, {{ ref('m%d') }} y where y.b > 0",
		"select x.* from {{ ref('m%d') }} x, {{ ref('m%d') }} y order by y.a",
		"select * from {{ ref('m%d') }} x join {{ ref('m%d') }} y using (a, b)",
		"select x.*, 1 as c from main.m%d x, {{ ref('m%d') }} y",
		"select 1 as a, 2 as b from {{ ref('m%d') }} x, other.t%d y where x.a = y.z",
	}
	queries := []string{readsRaw, "select * from {{ source('desk', 'raw') }}"}
	for i := 2; i < 30; i++ {
		queries = append(queries, fmt.Sprintf(shapes[random.IntN(len(shapes))], random.IntN(i), random.IntN(i)))
	}
	return queries
}

// The site follows an Index, the panel gets a Path, and the command walks a Tracer.
func TestIndexAndPathEqualTheTrace(t *testing.T) {
	for seed := range uint64(5) {
		s := load(t, randomQueries(seed))
		for _, node := range lineage.New(s).Index().Nodes {
			for at, column := range node.Columns {
				for _, downstream := range []bool{false, true} {
					var want []string
					for _, step := range lineage.Within(lineage.New(s).Trace(node.Node, column.Name, downstream)[0], -1) {
						want = append(want, s.PublicID(step.Node)+" "+step.Column)
					}
					got := map[string][]string{"index": followIndex(node, at, downstream), "path": followPath(lineage.Path(s, node.Node, column.Name), downstream)}
					for name, reached := range got {
						if !slices.Equal(asSet(reached), asSet(want)) {
							t.Fatalf("seed %d, %s.%s, downstream %t: the %s has\n%q, and the trace\n%q", seed, node.Name, column.Name, downstream, name, asSet(reached), asSet(want))
						}
					}
				}
			}
		}
	}
}

func asSet(names []string) []string {
	return slices.Compact(slices.Sorted(strings.SplitSeq(strings.ToLower(strings.Join(names, "\n")), "\n")))
}

func followIndex(node *lineage.IndexedNode, column int, downstream bool) (names []string) {
	reached := []lineage.Edge{{Node: node, Column: column}}
	for i := 0; i < len(reached); i++ {
		var at lineage.IndexedColumn
		if reached[i].Column != lineage.NoColumn {
			at = reached[i].Node.Columns[reached[i].Column]
		}
		names = append(names, reached[i].Node.PublicID+" "+at.Name)
		for _, edge := range map[bool][]lineage.Edge{false: at.From, true: at.To}[downstream] {
			if !slices.Contains(reached, edge) {
				reached = append(reached, edge)
			}
		}
	}
	return names
}

func followPath(view *lineage.View, downstream bool) []string {
	edges := map[string][]lineage.Origin{}
	for _, node := range view.Nodes {
		for _, column := range node.Columns {
			edges[node.ID+" "+column.Name] = map[bool][]lineage.Origin{false: column.From, true: column.To}[downstream]
		}
	}
	reached := []string{view.Focus + " " + view.Column}
	for i := 0; i < len(reached); i++ {
		for _, end := range edges[reached[i]] {
			if name := end.Node + " " + end.Column; !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
	}
	return reached
}

func TestPathHasNoBound(t *testing.T) {
	queries := []string{readsRaw}
	for i := range 2 * lineage.MaxViewNodes {
		queries = append(queries, fmt.Sprintf("select a, b from {{ ref('m%d') }}", i))
	}
	s := load(t, queries)
	view := lineage.Path(s, model(s, 0), "a")
	if last := view.Nodes[len(view.Nodes)-1]; len(view.Nodes) != len(queries)+1 || len(last.Columns) != 1 {
		t.Errorf("the path has %d nodes, and the last has the columns %v", len(view.Nodes), last.Columns)
	}
}
