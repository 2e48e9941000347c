package incremental

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runnel/analysis/lineage"
	"runnel/analysis/lint"
	"runnel/analysis/snapshot"
)

// forRandomProjects runs a test on saved projects that have every kind of clash, gap and cycle.
func forRandomProjects(t *testing.T, test func(*testing.T, *randomUser)) {
	for seed := range uint64(*histories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			user := &randomUser{Rand: rand.New(rand.NewPCG(seed, 1)), session: &session{t: t, root: canonical(t.TempDir())}}
			user.options.Home = t.TempDir()
			user.write("dbt_project.yml", "name: shop\n")
			user.saveFiles(14)
			test(t, user)
		})
	}
}

func (u *randomUser) saveFiles(count int) {
	for range count {
		file := u.path()
		u.write(file, u.content(file))
	}
}

func (s *session) loader() *Loader {
	loader, err := NewLoader(s.t.Context(), s.root, s.options)
	s.must(err)
	return loader
}

func TestUpstreamIsAsInTheWholeProject(t *testing.T) {
	forRandomProjects(t, func(t *testing.T, user *randomUser) {
		whole := user.loader().Whole()
		for _, node := range whole.Nodes() {
			loader := user.loader()
			partial := loader.Upstream(loader.Graph().NodesIn(node.File()))
			if difference := cmp.Diff(traceOf(whole, node), traceOf(partial, partial.Node(node.ID))); difference != "" {
				t.Fatalf("%s differs (-whole +partial):\n%s", node.ID, difference)
			}
			if difference := cmp.Diff(dump(whole), dump(partial.Whole())); difference != "" {
				t.Fatalf("after %s, the rest differs (-whole +finished):\n%s", node.ID, difference)
			}
		}
	})
}

func traceOf(s *snapshot.Snapshot, node *snapshot.Node) []string {
	lines := describe(lint.Node(s, node))
	if lineage.HasColumns(node.Kind) {
		for _, table := range lineage.New(s).TracedTables(node, "", false) {
			lines = append(lines, fmt.Sprint(table))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestUpstreamAnalysesNothingElse(t *testing.T) {
	s := openSession(t, map[string]string{
		"dbt_project.yml":  "name: shop\n",
		"models/loans.sql": "select 1 as id",
		"models/fees.sql":  "select id from {{ ref('loans') }}",
		"models/books.sql": "select 'x' as title",
	})
	loader := s.loader()
	partial := loader.Upstream(loader.Graph().NodesIn("models/fees.sql"))
	if analysed := countsOf(partial)["analysis"]; analysed != 2 {
		t.Errorf("analysed %d nodes, want 2", analysed)
	}
	// A template may ask about any table, and a fingerprint must not depend on the selection.
	if columns, closed, _ := partial.Graph().Columns(partial.NodesIn("models/books.sql")[0].ID); !closed || columns[0].Name != "title" {
		t.Errorf("a template sees the columns %v of a node that was left out", columns)
	}
}

func TestRevisionFromSavedFilesEqualsOneFromNothing(t *testing.T) {
	forRandomProjects(t, func(t *testing.T, user *randomUser) {
		gone := user.oneOf(user.savedFile(), user.folder(), "nothing")
		user.git("init")
		user.commit()
		user.saveFiles(user.IntN(4))
		user.must(os.RemoveAll(user.onDisk(gone)))

		loader := user.loader()
		saved := dump(loader.Whole())
		derived, err := loader.Revision("HEAD")
		user.must(err)
		cold, err := LoadRevision(t.Context(), user.root, "HEAD", user.options)
		user.must(err)
		if difference := cmp.Diff(dump(cold), dump(derived)); difference != "" {
			t.Errorf("the revision differs (-cold +derived):\n%s", difference)
		}
		if difference := cmp.Diff(saved, dump(loader.Whole())); difference != "" {
			t.Errorf("the saved project changed (-before +after):\n%s", difference)
		}
	})
}

func TestRevisionCompilesOnlyWhatDiffers(t *testing.T) {
	s := openSession(t, map[string]string{
		"dbt_project.yml":  "name: shop\n",
		"models/loans.sql": "select 1 as id",
		"models/books.sql": "select 'x' as title",
	})
	s.git("init")
	s.commit()
	s.write("models/loans.sql", "select 2 as id")
	committed, err := s.loader().Revision("HEAD")
	s.must(err)
	if work := countsOf(committed); work["rendering"] != 1 || work["analysis"] != 1 {
		t.Errorf("the work was %v, want one node's", work)
	}
}
