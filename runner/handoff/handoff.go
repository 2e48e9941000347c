// Package handoff has the user's own dbt do what Runnel can't: all the work on a warehouse with no driver, and elsewhere
// the nodes that need Python or dbt's own macros.
package handoff

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"

	"runnel/analysis/cursor"
	"runnel/analysis/report"
	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

const freshnessCommand = "freshness"

// Request is the nodes that dbt is to work on, and how.
type Request struct {
	*attempt.Invocation
	Nodes []*snapshot.Node
	// Selection, if set, is how the user asked for just these nodes.
	Selection *selection.Request
	// Because says why dbt does the work.
	Because string

	FailFast, NoCheck bool
	// Threads is the profile's when zero.
	Threads int
	Cursor  cursor.Flags
	// Extra are arguments of the user's, which go to dbt as they are.
	Extra []string

	// WithoutHooks is for a part of a run, whose hooks Runnel runs. Setup is SQL that dbt runs first in their place.
	WithoutHooks bool
	Setup        []string

	// OnStart and OnEnd are called one at a time, while dbt runs. OnEnd gets a result for each node, and for each failure
	// outside them. Until Run returns, dbt's artifacts may yet correct a result.
	OnStart func(*snapshot.Node)
	OnEnd   func(*outcome.Result)
}

// Run starts dbt and follows it. An error says that it could not be started, or did not get to the nodes.
func (r Request) Run(ctx context.Context) error {
	flags, err := r.flags()
	if err != nil {
		return err
	}
	selected, inFile := r.selection()
	return r.withDeferral(ctx, func(deferral []string) error {
		dbt := launch{
			snapshot: r.Snapshot, arguments: slices.Concat(r.command(), selected, flags, deferral), last: r.Extra,
			overlay: overlay{withoutHooks: r.WithoutHooks, setup: r.Setup, selected: inFile},
		}
		return dbt.with(ctx, func(cmd *exec.Cmd, artifacts string) error {
			r.Notice(fmt.Sprintf("%s, so it hands %s to %s", r.Because, report.Count(len(r.Nodes), "node"), cmd.Path))
			return newTracker(ctx, r).follow(cmd, artifacts)
		})
	})
}

// withDeferral lends the flags for deferral. dbt defers only to a manifest, so for a target it first writes one.
func (r Request) withDeferral(ctx context.Context, use func(flags []string) error) error {
	baseline := r.Baseline
	if baseline == nil || baseline.Target == r.Snapshot.Project.Target.Name {
		return use(nil)
	}
	flags := []string{"--defer", "--state"}
	if baseline.Favor {
		flags = slices.Insert(flags, 0, "--favor-state")
	}
	if baseline.Target == "" {
		return use(append(flags, baseline.StateDir))
	}
	parse := launch{snapshot: r.Snapshot, target: baseline.Target, arguments: []string{"parse", "--write-json"}}
	return parse.with(ctx, func(cmd *exec.Cmd, artifacts string) error {
		if printed, err := cmd.CombinedOutput(); err != nil {
			return r.redact(fmt.Errorf("dbt could not parse the project for %s: %w\n%s", baseline.Name(), err, bytes.TrimSpace(printed)))
		}
		return use(append(flags, artifacts))
	})
}

// redact hides the target's secrets in an error that quotes dbt.
func (r Request) redact(err error) error {
	target := r.Snapshot.Project.Target
	return engine.Redact(err, target.Connection, target.Secrets...)
}
