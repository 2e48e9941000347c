package materialize

import (
	"context"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/verify"
	"runnel/runner/write"
)

func (a *Asset) view(ctx context.Context) error {
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	a.Result.Message = "view"
	return a.commit(ctx, step{}, func(destination *write.Table) error {
		if err := verify.Contract(ctx, a.Attempt, query); err != nil {
			return err
		}
		return destination.Commit(func() error { return a.Session.ReplaceView(ctx, a.Node.Relation(), query, a.layout) })
	})
}

func (a *Asset) table(ctx context.Context) error {
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	a.Result.Message = "table"
	return a.commit(ctx, step{}, func(destination *write.Table) error { return destination.Replace(ctx, a.fill(ctx, query, true)) })
}

// fill creates a table from the model's query. One that is to be published gets the constraints of its contract.
func (a *Asset) fill(ctx context.Context, query string, published bool) write.Fill {
	return func(table project.Relation) (int64, error) {
		if err := verify.Contract(ctx, a.Attempt, query); err != nil {
			return 0, err
		}
		created := engine.NewTable{Relation: table, Query: query}
		if published {
			created.Layout = a.layout
		}
		var rows int64
		var err error
		if a.Node.Config().ContractEnforced() {
			// Where a published table may have lost its NOT NULL, the new rows are held to it.
			rows, err = a.createByContract(ctx, created, published || a.DB.OnlyNotNull)
		} else {
			rows, err = a.Session.Create(ctx, created)
		}
		if err == nil && published && len(a.needed) > 0 {
			err = a.checkNeeded(ctx, table)
		}
		return rows, err
	}
}

// fillWithNoRows creates a table to publish that has only the query's columns.
func (a *Asset) fillWithNoRows(ctx context.Context, query string) write.Fill {
	return a.fill(ctx, "select * from "+engine.Subquery(a.DB.Dialect, query)+" nothing_yet limit 0", true)
}

func (a *Asset) checkNeeded(ctx context.Context, table project.Relation) error {
	columns, err := a.Session.Columns(ctx, table)
	for _, name := range a.needed {
		if _, found := write.Find(columns, name); err == nil && !found {
			return outcome.FailAtKey(a.Node, "cursor", diag.UnknownColumn, "'%s' has no column '%s' for its cursor or unique_key", a.Node.DisplayName(), name)
		}
	}
	return err
}
