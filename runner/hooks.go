package runner

import (
	"cmp"
	"context"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/runner/attempt"
	"runnel/runner/outcome"
)

const (
	onRunStart = "on-run-start"
	onRunEnd   = "on-run-end"
)

// runHooks lists the operations with a tag in dbt's order: those of packages by name, and then the project's.
func runHooks(s *snapshot.Snapshot, tag string) (hooks []*snapshot.Node) {
	for node := range s.All() {
		if node.Kind == project.Operation && node.Enabled && slices.Contains(node.Config().Tags(), tag) {
			hooks = append(hooks, node)
		}
	}
	// The project is the first of the packages, so its index of 0 is what sends it to the end.
	turn := func(node *snapshot.Node) int {
		return cmp.Or(slices.Index(s.Project.Packages, node.Package), len(s.Project.Packages))
	}
	slices.SortFunc(hooks, func(a, b *snapshot.Node) int {
		return cmp.Or(turn(a)-turn(b), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	})
	return hooks
}

func countRunHooks(s *snapshot.Snapshot) int {
	return len(runHooks(s, onRunStart)) + len(runHooks(s, onRunEnd))
}

// RunStartHooks runs the on-run-start hooks, and gives their results.
func (r *Run) RunStartHooks(ctx context.Context) []*outcome.Result {
	return r.runOperations(ctx, runHooks(r.Snapshot, onRunStart), nil)
}

// RunEndHooks runs the on-run-end hooks, which are told of the results so far, and gives their own.
func (r *Run) RunEndHooks(ctx context.Context, soFar []*outcome.Result) []*outcome.Result {
	hooks := runHooks(r.Snapshot, onRunEnd)
	if len(hooks) == 0 {
		return nil
	}
	return r.runOperations(ctx, hooks, r.endVariables(soFar))
}

// runOperations runs hooks in order, on one session, up to the first that fails.
func (r *Run) runOperations(ctx context.Context, hooks []*snapshot.Node, variables map[string]any) (results []*outcome.Result) {
	if len(hooks) == 0 {
		return nil
	}
	session, unreachable := r.DB.Session(ctx)
	if unreachable == nil {
		defer session.Close()
	}
	for i, hook := range hooks {
		r.tell(Event{Kind: Started, Name: hook.DisplayName()})
		a := r.Attempt(session, hook)
		switch {
		case unreachable == nil:
			a.Settle(ctx, func(ctx context.Context) error {
				err := a.Exec(ctx, attempt.Rendering{Variables: variables})
				if err == nil {
					err = r.registerExternal(ctx, session, hook)
				}
				if i == len(hooks)-1 {
					return session.EndScripts(ctx, err)
				}
				return err
			})
		case ctx.Err() != nil:
			a.Result.Cancel(context.Cause(ctx))
		default:
			a.Result.Fail(outcome.FailAt(hook, diag.BuildError, "%v", unreachable))
		}
		results = append(results, a.Result)
		if r.end(a.Result); a.Result.Status != outcome.Success {
			r.skipAll(hooks[i+1:], "an earlier hook failed")
			break
		}
	}
	return results
}

// endVariables are what dbt gives on-run-end hooks.
func (r *Run) endVariables(soFar []*outcome.Result) map[string]any {
	results, schemas, databaseSchemas := render.Results{}, []any{}, []any{}
	seen := map[project.Relation]bool{}
	for _, result := range soFar {
		node, relation := result.Node, result.Node.Relation()
		if node.Kind == project.Operation && result.Status != outcome.Error {
			continue
		}
		results = append(results, result.ForDbt())
		if schema := r.DB.SchemaOf(relation); result.Fingerprint != "" && !seen[schema] {
			seen[schema], databaseSchemas = true, append(databaseSchemas, []any{relation.Database, relation.Schema})
			if !slices.Contains(schemas, any(relation.Schema)) {
				schemas = append(schemas, relation.Schema)
			}
		}
	}
	return map[string]any{"results": results, "schemas": schemas, "database_schemas": databaseSchemas}
}
