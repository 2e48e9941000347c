package attempt

import (
	"context"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
)

// Defer decides which nodes are read from the Baseline, if there is one. building are those that the command writes.
func (i *Invocation) Defer(ctx context.Context, session *engine.Session, building []*snapshot.Node) (err error) {
	if i.Baseline != nil {
		i.Deferred, err = i.Baseline.Decide(ctx, session, i.Snapshot, building)
	}
	return err
}

// RelationOf is where this command reads a node's rows: in its own target, or in the one that it defers to.
func (i *Invocation) RelationOf(node *snapshot.Node) project.Relation {
	if theirs, isDeferred := i.Deferred.Relations[node.ID]; isDeferred {
		return theirs
	}
	return node.Relation()
}

// DeferredInputs lists what a node reads from the other target.
func (i *Invocation) DeferredInputs(node *snapshot.Node) []*snapshot.Node {
	if len(i.Deferred.Relations) == 0 {
		return nil
	}
	return slices.DeleteFunc(relationsReadBy(i.Snapshot, node), func(input *snapshot.Node) bool {
		_, isDeferred := i.Deferred.Relations[input.ID]
		return !isDeferred
	})
}
