package lineage_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

// load makes a project of models m0, m1 and so on, beside an open source desk.raw.
func load(t *testing.T, queries []string, yaml ...string) *snapshot.Snapshot {
	files := fstest.MapFS{
		"dbt_project.yml":    {Data: []byte("name: shop")},
		"models/sources.yml": {Data: []byte("sources: [{name: desk, tables: [{name: raw}]}]")},
	}
	for i, query := range queries {
		files[fmt.Sprintf("models/m%d.sql", i)] = &fstest.MapFile{Data: []byte(query)}
	}
	for i, content := range yaml {
		files[fmt.Sprintf("models/y%d.yml", i)] = &fstest.MapFile{Data: []byte(content)}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	s, err := incremental.Load(t.Context(), root, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func model(s *snapshot.Snapshot, i int) *snapshot.Node {
	return s.Named(project.Model, fmt.Sprint("m", i))[0]
}

const readsRaw = "select a, b from {{ source('desk', 'raw') }}"

func TestDiamondsAreWalkedOnce(t *testing.T) {
	// Each column reads both of the model before, so there are 2^depth paths to the source.
	const depth = 200
	queries := []string{readsRaw}
	for i := range depth {
		queries = append(queries, fmt.Sprintf("select a + b as a, a - b as b from {{ ref('m%d') }}", i))
	}
	s := load(t, queries)
	root := lineage.New(s).Upstream(model(s, depth), "a")
	if visits := len(slices.Collect(lineage.Walk(root))); visits != 4*depth+1 {
		t.Errorf("the walk has %d visits, want %d", visits, 4*depth+1)
	}
}

func TestDownstreamMirrorsUpstream(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shapes := []string{
		"select x.a, y.b from {{ ref('m%d') }} x, {{ ref('m%d') }} y",
		"select x.b as a, x.a + y.A as b from {{ ref('m%d') }} x, {{ ref('m%d') }} y",
		"select x.* from {{ ref('m%d') }} x, {{ ref('m%d') }} y",
	}
	queries := []string{readsRaw, "select * from {{ source('desk', 'raw') }}"}
	for i := 2; i < 40; i++ {
		queries = append(queries, fmt.Sprintf(shapes[random.IntN(len(shapes))], random.IntN(i), random.IntN(i)))
	}
	s := load(t, queries)
	tracer := lineage.New(s)
	for i := range queries {
		up := lineage.Within(tracer.Upstream(model(s, i), "a"), -1)
		if last := up[len(up)-1]; last.Node.Kind != project.Source {
			t.Errorf("m%d.a ends at %s: %s", i, last.Name(), last.Stop)
		}
		for j := range queries {
			down := lineage.Within(tracer.Downstream(model(s, j), "b"), -1)
			feeds := slices.Contains(up, tracer.Upstream(model(s, j), "b"))
			if reaches := slices.Contains(down, tracer.Downstream(model(s, i), "a")); feeds != reaches {
				t.Errorf("m%d.b to m%d.a: upstream says %t, downstream %t", j, i, feeds, reaches)
			}
		}
	}
}

func TestViewIsBoundedAndListsWhatIsRead(t *testing.T) {
	queries := []string{"select * from {{ source('desk', 'raw') }}"}
	for range 2 * lineage.MaxViewNodes {
		queries = append(queries, "select amount from {{ ref('m0') }}")
	}
	s := load(t, queries)
	view := lineage.Around(s, model(s, 0), 0)
	if len(view.Nodes) != lineage.MaxViewNodes || view.Nodes[0].Children != 2*lineage.MaxViewNodes {
		t.Errorf("the view has %d nodes, and its focus %d children", len(view.Nodes), view.Nodes[0].Children)
	}
	if source := view.Nodes[1]; source.ID != "source.desk.raw" || len(source.Columns) != 1 || source.Columns[0].Name != "amount" {
		t.Errorf("%s has the columns %v", source.ID, source.Columns)
	}
}
