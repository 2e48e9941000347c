package runner

import (
	"context"
	"reflect"
	"slices"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/fingerprint"
)

// Work is a selection in one snapshot.
type Work struct {
	Snapshot *snapshot.Snapshot
	Nodes    []*snapshot.Node
}

// SameAs reports whether two builds would do the same things to the same warehouse. It opens none.
func (w Work) SameAs(ctx context.Context, other Work) bool {
	ours, theirs := w.Snapshot.Project, other.Snapshot.Project
	if !reflect.DeepEqual(ours.Target.Connection, theirs.Target.Connection) || !reflect.DeepEqual(ours.Flags, theirs.Flags) {
		return false
	}
	var sums fingerprint.Cache
	describe := func(work Work) (steps []any) {
		s := work.Snapshot
		for _, node := range slices.Concat(runHooks(s, onRunStart), work.Nodes, runHooks(s, onRunEnd)) {
			steps = append(steps, node.UniqueID(), node.Relation(), node.Config().Map, sums.Of(ctx, s, node), meaning(ctx, s, node))
		}
		return steps
	}
	return reflect.DeepEqual(describe(w), describe(other))
}

// meaning is what a fingerprint leaves out of a node that has no table: a test's SQL, or a declaration's text.
func meaning(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) string {
	switch node.Kind {
	case project.Test, project.Operation:
		return compile.SQL(ctx, s, node, compile.Request{}).SQL
	case project.UnitTest, project.Job, project.JobTarget:
		return s.File(node.File()).Content
	}
	return ""
}
