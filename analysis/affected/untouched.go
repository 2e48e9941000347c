package affected

import (
	"context"
	"maps"
	"slices"

	"runnel/analysis/parallel"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

// A revision is compiled as a change to the saved files, so the two snapshots share each node that the change left alone.
// If its inputs are the same too, any summary serves that is the same on both sides, and its SQL need not be bound.

// revisions are the two sides of a comparison.
type revisions struct {
	before, after *summer
	// alike are the nodes that are the same but for their inputs, and untouched has the answers of isUntouched.
	alike, untouched map[project.ID]bool
}

func newRevisions(ctx context.Context, base, head *snapshot.Snapshot) *revisions {
	r := &revisions{alike: map[project.ID]bool{}, untouched: map[project.ID]bool{}}
	r.before, r.after = newSummer(ctx, base, r), newSummer(ctx, head, r)
	shared := slices.DeleteFunc(slices.Collect(head.All()), func(node *snapshot.Node) bool {
		return base.Node(node.ID) != node || !node.Enabled || !Judges(node) || len(node.Cycle) > 0
	})
	alike, docsDiffer := make([]bool, len(shared)), !maps.Equal(docsOf(base), docsOf(head))
	_ = parallel.Each(ctx, len(shared), func(i int) error {
		// The compiler does not follow all that a build sees: hooks, imported files, and the texts in `graph` and in descriptions.
		node := shared[i]
		maySeeMore := node.ReadGraph || node.Discovery.NeedsSecondPass && docsDiffer
		alike[i] = r.before.declarations[node.ID] == r.after.declarations[node.ID] && (!maySeeMore || r.rendersAlike(node, false))
		return nil
	})
	for i, node := range shared {
		r.alike[node.ID] = alike[i]
	}
	return r
}

func docsOf(s *snapshot.Snapshot) map[*project.Doc]bool {
	docs := map[*project.Doc]bool{}
	for doc := range s.Docs() {
		docs[doc] = true
	}
	return docs
}

func (r *revisions) rendersAlike(node *snapshot.Node, incremental bool) bool {
	in := func(s *summer) *render.Output {
		return render.Render(s.ctx, s.Project, s.Macros, render.Request{Subject: node.Entry(), Graph: s.GraphFor(node), Incremental: incremental})
	}
	was, now := in(r.before), in(r.after)
	if was.SQL != now.SQL || was.Failed != now.Failed || tablesOf(was) != tablesOf(now) {
		return false
	}
	return incremental || !now.AskedIncremental || r.rendersAlike(node, true)
}

func (r *revisions) isUntouched(id project.ID) bool {
	answer, isKnown := r.untouched[id]
	if !isKnown {
		answer = r.alike[id] && !slices.ContainsFunc(r.after.Node(id).Parents, r.differs)
		r.untouched[id] = answer
	}
	return answer
}

func (r *revisions) differs(id project.ID) bool {
	return r.before.of(r.before.Node(id)).whole() != r.after.of(r.after.Node(id)).whole()
}
