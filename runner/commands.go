package runner

import (
	"context"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/outcome"
	"runnel/runner/verify"
)

// The commands that work on a selection, as templates are told them.
const (
	BuildCommand     = "build"
	TestCommand      = "test"
	RunCommand       = "run"
	SeedCommand      = "seed"
	SnapshotCommand  = "snapshot"
	FreshnessCommand = "freshness"
	CloneCommand     = "clone"
)

// Execute works on the part of the selection that a command is for. With an error nothing ran, and there is no report.
func Execute(ctx context.Context, s *snapshot.Snapshot, command string, options Options) (*outcome.Report, error) {
	options.Freshness = options.Freshness || command == FreshnessCommand
	if !mayPassSelection(options) {
		options.Dbt.Selection = nil
	}
	isForOthers := func(node *snapshot.Node) bool { return !worksOn(command, node, options.Freshness) }
	// A unit test runs on the selected versions of its model, so for tests the models stay in the selection.
	if command != TestCommand {
		options.Nodes = slices.DeleteFunc(slices.Clone(options.Nodes), isForOthers)
	}
	r, err := newRun(ctx, s, options, command)
	if err != nil {
		return nil, err
	}
	r.nodes = slices.DeleteFunc(r.nodes, func(node *snapshot.Node) bool {
		return isForOthers(node) || options.Only != nil && !options.Only[node.ID]
	})
	return r.execute(ctx)
}

func worksOn(command string, node *snapshot.Node, freshness bool) bool {
	switch command {
	case TestCommand:
		return node.Kind.IsTest() || freshness && verify.HasFreshness(node)
	case RunCommand:
		return node.Kind == project.Model || node.Materialization() == project.AsImport
	case SeedCommand:
		return node.Kind == project.Seed
	case SnapshotCommand:
		return node.Kind == project.Snapshot
	case FreshnessCommand:
		return verify.HasFreshness(node)
	case CloneCommand:
		return node.IsWritten()
	}
	return true
}

// buildsAssets is false for a command that only judges what is there.
func (r *Run) buildsAssets() bool { return r.Command != TestCommand && r.Command != FreshnessCommand }

// ownNodes are those that are never deferred: what the command builds, and in a retry what it built before.
func (r *Run) ownNodes() []*snapshot.Node {
	switch {
	case !r.buildsAssets():
		return nil
	case r.options.Only != nil:
		return r.options.Nodes
	}
	return r.nodes
}

// hasRunHooks reports whether the command runs the on-run-start and on-run-end hooks.
func (r *Run) hasRunHooks() bool {
	if r.Command == FreshnessCommand {
		return r.Snapshot.Project.Flags.Bool("source_freshness_run_project_hooks", true)
	}
	return r.Command != CloneCommand && r.Command != OperationCommand
}
