package preview

import (
	"context"
	"errors"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/engine"
)

// TestedModels are the models whose rows a test judges: a generic test's subject, or each that a singular one reads.
func TestedModels(s *snapshot.Snapshot, test *snapshot.Node) (models []*snapshot.Node) {
	read := test.Parents
	if test.Test != nil && len(test.Edges) > 0 {
		read = []project.ID{test.Edges[0].Target}
	}
	for _, node := range s.Lookup(read) {
		if node.IsSQLModel() && node.IsWritten() {
			models = append(models, node)
		}
	}
	return models
}

// failingRows runs a test over the SQL that its models have now. A build that the test stopped has left the old tables.
func failingRows(ctx context.Context, test *attempt.Attempt, limit int) (*Table, error) {
	var models []*attempt.Attempt
	queries := map[project.ID]string{}
	for _, node := range TestedModels(test.Snapshot, test.Node) {
		if err := attempt.CheckCompiles(test.Snapshot, node); err != nil {
			return nil, err
		}
		model := test.Attempt(test.Session, node)
		query, err := model.Query(ctx, attempt.Rendering{Variables: cursorsql.Unbounded(model.DB, node.Config())})
		if err != nil {
			return nil, err
		}
		models, queries[node.ID] = append(models, model), query
	}
	query, err := test.Query(ctx, attempt.Rendering{StandIn: func(entry *render.Entry, _ string) string { return queries[entry.ID] }})
	if err != nil {
		return nil, err
	}
	table, err := fetchUnderHeader(ctx, test, query, limit)
	if errors.Is(err, engine.ErrNoRelation) {
		// The tested model's own table is not read, so it is not what is missing.
		for _, model := range models {
			if failure := model.Explain(ctx, err); len(failure.MissingUpstream) > 0 {
				return nil, failure
			}
		}
	}
	return table, err
}
