// Package verify judges data: tests, unit tests, the freshness of sources, and contracts.
package verify

import (
	"context"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
)

// checker is an attempt whose purpose is to judge rows or columns.
type checker struct{ *attempt.Attempt }

// Test runs a generic or singular test. moved puts a staged table in the place of the one that the test guards.
func Test(ctx context.Context, a *attempt.Attempt, moved map[project.Relation]project.Relation) error {
	return checker{a}.test(ctx, moved)
}

// UnitTest runs a model's query over given rows, and compares what it gives with the expected ones in any order.
// Unless it names a version of the model, it runs on each.
func UnitTest(ctx context.Context, a *attempt.Attempt) error {
	spec := a.Node.Spec.(*project.UnitTestSpec)
	for _, model := range modelsToTest(a, spec) {
		if err := (checker{a}).unitTest(ctx, spec, model); err != nil {
			return err
		}
	}
	return nil
}

// modelsToTest prefers the versions that are selected, since the inputs of the others may not be built.
func modelsToTest(a *attempt.Attempt, spec *project.UnitTestSpec) []*snapshot.Node {
	versions := slices.DeleteFunc(a.Snapshot.Lookup(a.Node.Parents), func(model *snapshot.Node) bool {
		return slices.Contains(spec.ExceptVersions, model.Version)
	})
	selected := slices.DeleteFunc(slices.Clone(versions), func(model *snapshot.Node) bool {
		return !slices.Contains(a.Selected, any(model.UniqueID()))
	})
	if len(selected) > 0 {
		return selected
	}
	return versions
}

// Freshness checks how recent the newest row of a source is.
func Freshness(ctx context.Context, a *attempt.Attempt) error { return checker{a}.checkFreshness(ctx) }

// Contract asks the engine whether a query gives the columns of the node's enforced contract, with their types less sizes.
func Contract(ctx context.Context, a *attempt.Attempt, query string) error {
	return checker{a}.checkContract(ctx, query)
}
