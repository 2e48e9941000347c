// Package runner builds, tests and plans the nodes of a snapshot on an engine.
// A function that needs the database opens it, and lets go of it before it returns. Only Open leaves that to its caller.
package runner

import (
	"cmp"
	"context"
	"time"

	"runnel/analysis/cursor"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/deferral"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// What applies when Options leave a limit out.
const (
	DefaultAssetRuntime  = 48 * time.Hour
	DefaultRunRuntime    = 4 * time.Hour
	DefaultRetryInterval = time.Minute
)

// Options say what to run and how. Only Open is required.
type Options struct {
	Open engine.Opener
	// Nodes are the selection, its tests included, in any order. Kinds that can't be built are passed over.
	Nodes []*snapshot.Node
	// OnlyStale keeps only the stale assets of the selection, and NoStale drops them. Their tests go with them.
	OnlyStale, NoStale bool
	FullRefresh        bool
	// Only, if set, has the part of the selection that is left to do, as in a retry.
	Only map[project.ID]bool
	// Empty builds with every input read as if it had no rows.
	Empty bool
	// Defer, if set, is the target that has what is neither selected nor built.
	Defer *deferral.Baseline
	// Arguments are the command's flags, which the run results keep for a retry.
	Arguments map[string]any
	// Committed says that the snapshot is of a git revision, and not of the working files.
	Committed bool
	// Freshness also checks how recent the selected sources are.
	Freshness bool
	Cursor    cursor.Flags

	Dbt DbtOptions

	// Threads is the profile's when zero.
	Threads  int
	FailFast bool
	// Limits are by Model, Seed and Source. Snapshots and tests go by Model's.
	Limits map[project.Kind]schedule.Limits
	// MaxRuntime bounds the whole run.
	MaxRuntime time.Duration

	// Progress, if set, is called for each event, one at a time.
	Progress func(Event)
}

// LimitsOf gives the tries and the time that a node of some kind has.
func (o *Options) LimitsOf(kind project.Kind) schedule.Limits {
	if kind != project.Seed && kind != project.Source {
		kind = project.Model
	}
	limits := o.Limits[kind]
	limits.Interval = cmp.Or(limits.Interval, DefaultRetryInterval)
	limits.MaxRuntime = cmp.Or(limits.MaxRuntime, DefaultAssetRuntime)
	return limits
}

// WithinRunLimit gives a context that ends when a run that starts now is out of time.
func (o *Options) WithinRunLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := o.runLimit()
	return context.WithTimeoutCause(ctx, limit, &schedule.TimeLimitError{Limit: limit, WholeRun: true})
}

// runLimit lets the default give way to a longer limit that the user set for one type.
func (o *Options) runLimit() time.Duration {
	limit := DefaultRunRuntime
	for _, limits := range o.Limits {
		limit = max(limit, limits.MaxRuntime)
	}
	return cmp.Or(o.MaxRuntime, limit)
}

// EventKind is what an Event reports.
type EventKind uint8

const (
	// Started is a try at the node called Name.
	Started EventKind = iota
	// Ended comes with a Result.
	Ended
	// Notice is a Message for the user: a retry, a wait for another run, or what a template logged.
	Notice
)

// Event is a step of a run. Done counts the results so far, of Total.
type Event struct {
	Kind          EventKind
	Name, Message string
	Result        *outcome.Result
	Done, Total   int
}
