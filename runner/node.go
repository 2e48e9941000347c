package runner

import (
	"cmp"
	"context"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/verify"
)

// BuildNode builds one asset as Build does, and then runs those of the selected tests that read nothing else.
// The asset's result comes first. fromNothing ignores the existing table and replaces it.
func (r *Run) BuildNode(ctx context.Context, session *engine.Session, node *snapshot.Node, fromNothing bool) []*outcome.Result {
	results := []*outcome.Result{r.try(ctx, r.Attempt(session, node), fromNothing)}
	for _, test := range r.gates.Of(node) {
		result := r.gates.Result(test)
		switch {
		case result != nil:
		case results[0].Status != outcome.Success:
			result = outcome.Skip(test, "")
		default:
			result = r.try(ctx, r.Attempt(session, test), false)
		}
		results = append(results, result)
	}
	return results
}

// SQL renders a node, or a template in its context, for running. Errors are an *outcome.Failure.
func (r *Run) SQL(ctx context.Context, session *engine.Session, node *snapshot.Node, template *text.Excerpt, variables map[string]any) (string, error) {
	return r.Attempt(session, node).Render(ctx, attempt.Rendering{Template: template, Variables: variables})
}

// try does the work that a node's kind asks for.
func (r *Run) try(ctx context.Context, a *attempt.Attempt, fromNothing bool) *outcome.Result {
	return a.Settle(ctx, func(ctx context.Context) error {
		if err := cmp.Or(attempt.CheckCompiles(r.Snapshot, a.Node), r.checkTableIsOwn(a.Node)); err != nil {
			return err
		}
		switch a.Node.Kind {
		case project.Test:
			return verify.Test(ctx, a, nil)
		case project.UnitTest:
			return verify.UnitTest(ctx, a)
		}
		if a.Node.IsWritten() && r.buildsAssets() {
			if err := r.buildAsset(ctx, a, fromNothing); err != nil {
				return err
			}
		}
		if r.options.Freshness && verify.HasFreshness(a.Node) {
			return verify.Freshness(ctx, a)
		}
		return nil
	})
}

func (r *Run) buildAsset(ctx context.Context, a *attempt.Attempt, fromNothing bool) error {
	r.gates.Forget(a.Node)
	asset, err := r.builder.Asset(a)
	if err != nil {
		return err
	}
	if r.Command == CloneCommand {
		return asset.Clone(ctx)
	}
	asset.FromNothing = fromNothing
	return asset.Build(ctx)
}
