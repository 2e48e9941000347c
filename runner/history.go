package runner

import (
	"cmp"
	"context"

	"runnel/analysis/snapshot"
	"runnel/runner/fingerprint"
	"runnel/runner/history"
	"runnel/runner/outcome"
	"runnel/runner/state"
)

// History is what the local log says about the nodes of a snapshot.
type History struct {
	latest map[string]history.Latest
	stale  *staleness
	file   databaseFile
}

// NodeHistory is the last attempt at a node and its last build, either of which may be nil.
type NodeHistory struct {
	history.Latest
	// Stale is why the last build is out of date, or "".
	Stale string
}

// LastFailed reports whether the last attempt at the node ended in an error.
func (h NodeHistory) LastFailed() bool {
	return h.Attempt != nil && h.Attempt.Status == string(outcome.Error)
}

// historySums outlives snapshots, which share most of their nodes, so that a keystroke sums only what it changed.
var historySums fingerprint.Cache

// ReadHistory reads the log of the snapshot's target. It creates nothing and opens no warehouse.
func ReadHistory(ctx context.Context, s *snapshot.Snapshot) (*History, error) {
	latest, err := history.Read(ctx, s.Root, HistoryTarget(s))
	built := func(node *snapshot.Node) (state.Record, bool) {
		if entry := latest[node.UniqueID()].Built; entry != nil {
			return state.Record{Fingerprint: entry.Fingerprint, BuiltAt: entry.Started.UnixMicro()}, true
		}
		return state.Record{}, false
	}
	return &History{latest, &staleness{snapshot: s, sums: &historySums, built: built}, findDatabaseFile(s)}, err
}

// HistoryTarget is the name under which the history keeps the runs on a snapshot's target.
func HistoryTarget(s *snapshot.Snapshot) string {
	target := s.Project.Target
	return target.Profile + "." + target.Name
}

// Of is safe from any goroutine.
func (h *History) Of(ctx context.Context, node *snapshot.Node) NodeHistory {
	known := NodeHistory{Latest: h.latest[node.UniqueID()]}
	if known.Built != nil {
		known.Stale = cmp.Or(h.file.lacks(known.Built.Started.Add(known.Built.Duration)), h.stale.reason(ctx, node))
	}
	return known
}
