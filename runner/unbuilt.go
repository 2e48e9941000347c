package runner

import (
	"context"
	"errors"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
)

// WithUnbuiltInputs walks up from some nodes as far as the first tables that exist, and lists the nodes on the way that
// have none yet. It only reads. Where Runnel has no driver to ask with, it gives the nodes as they are.
func WithUnbuiltInputs(ctx context.Context, s *snapshot.Snapshot, open engine.Opener, nodes []*snapshot.Node) ([]*snapshot.Node, error) {
	invocation, err := attempt.NewInvocation(ctx, s, BuildCommand, false)
	if err == nil {
		err = invocation.Connect(ctx, open, true)
	}
	if errors.Is(err, engine.ErrNoDriver) {
		return nodes, nil
	} else if err != nil {
		return nil, err
	}
	defer invocation.DB.Close()
	var needed []*snapshot.Node
	err = invocation.WithSession(ctx, func(session *engine.Session) error {
		seen := map[project.ID]bool{}
		for todo := invocation.Current(nodes); len(todo) > 0; todo = todo[1:] {
			node := todo[0]
			if seen[node.ID] {
				continue
			}
			seen[node.ID] = true
			if node.IsWritten() {
				kind, err := session.Kind(ctx, node.Relation())
				if err != nil {
					return err
				}
				if kind != engine.Missing {
					continue
				}
				needed = append(needed, node)
			}
			// A source is not written, but a seed may fill its table.
			todo = append(append(todo, invocation.Snapshot.Lookup(node.Parents)...), s.Twins(node)...)
		}
		return nil
	})
	return needed, err
}
