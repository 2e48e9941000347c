package runner

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
)

// staleness works out which nodes are stale, from the state table or from the local history.
type staleness struct {
	snapshot *snapshot.Snapshot
	sums     *fingerprint.Cache
	built    func(*snapshot.Node) (state.Record, bool)
	// replaced, if set, reports whether a node's table is no longer the one that was built.
	replaced func(*snapshot.Node) bool

	mu    sync.Mutex
	known map[project.ID]*standing
}

// standing is what a node and its ancestors mean to the nodes below it.
type standing struct {
	// reason is why the node itself is stale, or "".
	reason string
	// stale is the name of a stale one among them, and newest that of the one that was built last, at newestAt.
	stale, newest string
	newestAt      int64
}

func (s *staleness) reason(ctx context.Context, node *snapshot.Node) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil {
		s.known = map[project.ID]*standing{}
	}
	return s.standingOf(ctx, node).reason
}

func (s *staleness) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.known = nil
}

func (s *staleness) standingOf(ctx context.Context, node *snapshot.Node) *standing {
	if known := s.known[node.ID]; known != nil {
		return known
	}
	own := &standing{}
	if ctx.Err() != nil {
		return own
	}
	for _, parent := range s.snapshot.Lookup(node.Parents) {
		if node.Follows(parent.ID) {
			above := s.standingOf(ctx, parent)
			if own.stale == "" {
				own.stale = above.stale
			}
			if above.newestAt > own.newestAt {
				own.newest, own.newestAt = above.newest, above.newestAt
			}
		}
	}
	if record, isBuilt := s.built(node); isBuilt && node.IsWritten() {
		switch {
		case !s.sums.Of(ctx, s.snapshot, node).Matches(record.Fingerprint):
			own.reason = fingerprint.FlawOf(record.Fingerprint).Reason()
		case own.stale != "":
			own.reason = own.stale + " is stale"
		case own.newestAt > record.BuiltAt:
			own.reason = own.newest + " was rebuilt"
		case s.replaced != nil && s.replaced(node):
			own.reason = "something else has rebuilt it"
		}
		if own.stale == "" && own.reason != "" {
			own.stale = node.DisplayName()
		}
		if record.BuiltAt > own.newestAt {
			own.newest, own.newestAt = node.DisplayName(), record.BuiltAt
		}
	}
	if ctx.Err() == nil {
		s.known[node.ID] = own
	}
	return own
}

// Stale says why a node is stale. It is "" for one that is not, or was never built.
func (r *Run) Stale(ctx context.Context, node *snapshot.Node) string {
	return r.stale.reason(ctx, node)
}

// lastBuilt passes over the record of a table that someone dropped.
func (r *Run) lastBuilt(node *snapshot.Node) (state.Record, bool) {
	record, recorded := r.State.Get(state.Key(r.DB, node.Relation()))
	kind, known := r.kindAtStart(node)
	return record, recorded && (!known || kind != engine.Missing || record.BuiltAt >= r.Started.UnixMicro())
}

func (r *Run) wasReplaced(node *snapshot.Node) bool {
	return r.State.WasReplaced(state.Key(r.DB, node.Relation()))
}

// noteUnbuilt tells the user of the assets that --stale passes over though they have no build.
func (r *Run) noteUnbuilt() {
	unbuilt := 0
	for _, node := range r.nodes {
		if _, isBuilt := r.lastBuilt(node); node.IsWritten() && !isBuilt {
			unbuilt++
		}
	}
	if unbuilt == 1 {
		r.Notice("1 selected asset was skipped because it was never built; build it without --stale")
	} else if unbuilt > 1 {
		r.Notice(fmt.Sprintf("%d selected assets were skipped because they were never built; build them without --stale", unbuilt))
	}
}

// filterByStaleness drops assets, and the tests that came with them: those that read a dropped asset and no kept one.
func (r *Run) filterByStaleness(ctx context.Context) {
	if r.options.OnlyStale {
		r.noteUnbuilt()
	}
	kept := map[project.ID]bool{}
	for _, node := range r.nodes {
		if !node.Kind.IsTest() {
			kept[node.ID] = (r.Stale(ctx, node) != "") == r.options.OnlyStale
		}
	}
	r.nodes = slices.DeleteFunc(r.nodes, func(node *snapshot.Node) bool {
		if !node.Kind.IsTest() {
			return !kept[node.ID]
		}
		readsKept, readsDropped, readsUnbuilt := false, false, false
		for _, parent := range r.Snapshot.Lookup(node.Parents) {
			isKept, isSelected := kept[parent.ID]
			kind, _ := r.kindAtStart(parent)
			readsKept, readsDropped = readsKept || isKept, readsDropped || isSelected && !isKept
			readsUnbuilt = readsUnbuilt || isSelected && !isKept && kind == engine.Missing
		}
		return readsUnbuilt || !readsKept && (readsDropped || r.options.OnlyStale)
	})
}
