package runner

import (
	"context"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/runner/write"
)

func (w *work) view(ctx context.Context) error {
	query, err := w.query(ctx, rendering{})
	if err != nil {
		return err
	}
	w.result.Message = "view"
	return w.commit(ctx, step{}, func(destination *write.Table) error {
		if err := w.checkContract(ctx, query); err != nil {
			return err
		}
		return destination.Commit(func() error { return w.session.ReplaceView(ctx, w.node.Relation(), query) })
	})
}

func (w *work) table(ctx context.Context) error {
	query, err := w.query(ctx, rendering{})
	if err != nil {
		return err
	}
	w.result.Message = "table"
	return w.commit(ctx, step{}, func(destination *write.Table) error { return destination.Replace(ctx, w.fill(ctx, query, true)) })
}

// fill creates a table from the model's query. One that is to be published gets the constraints of its contract.
func (w *work) fill(ctx context.Context, query string, published bool) write.Fill {
	return func(table project.Relation) (int64, error) {
		if err := w.checkContract(ctx, query); err != nil {
			return 0, err
		}
		create := w.session.CreateTableAs
		if published && w.node.Config().ContractEnforced() {
			create = w.createByContract
		}
		rows, err := create(ctx, table, query)
		if err == nil && published && len(w.needed) > 0 {
			err = w.checkNeeded(ctx, table)
		}
		return rows, err
	}
}

func (w *work) checkNeeded(ctx context.Context, table project.Relation) error {
	columns, err := w.session.Columns(ctx, table)
	for _, name := range w.needed {
		if _, found := write.Find(columns, name); err == nil && !found {
			return failAtKey(w.node, "cursor", diag.UnknownColumn, "'%s' has no column '%s' for its cursor or unique_key", w.node.DisplayName(), name)
		}
	}
	return err
}

func (w *work) snapshot(ctx context.Context, versions write.Versions) error {
	exists, err := w.hasTable(ctx)
	if err != nil {
		return err
	}
	query, err := w.query(ctx, rendering{})
	if err != nil {
		return err
	}
	versions.Now, w.result.Message = w.Started, "snapshot"
	return w.commit(ctx, step{amends: exists}, func(destination *write.Table) error { return destination.Record(ctx, query, versions, exists) })
}
