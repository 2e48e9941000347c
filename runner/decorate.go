package runner

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// decorate gives a new table or view its grants, indexes and comments, where the engine has such things.
func (w *work) decorate(ctx context.Context) error {
	kind, name := engine.Table, w.DB.Name(w.node.Relation())
	if materialization(w.node) == view {
		kind = engine.View
	}
	statements := w.grants(name)
	if kind == engine.Table && w.DB.Dialect == postgres.Dialect {
		statements = append(statements, w.indexes(name)...)
	}
	comments, err := w.comments(ctx, kind, name)
	if err != nil {
		return err
	}
	return w.session.ExecAll(ctx, append(statements, comments...)...)
}

func (w *work) grants(name string) (statements []string) {
	if w.DB.Dialect != postgres.Dialect && w.DB.Dialect != trino.Dialect {
		return nil // An embedded engine has no users.
	}
	for _, grant := range w.node.Config().Map.Map("grants") {
		for _, grantee := range data.Strings(grant.Value) {
			statements = append(statements, fmt.Sprintf("grant %s on %s to %s", strings.TrimPrefix(grant.Key, "+"), name, grantee))
		}
	}
	return statements
}

func (w *work) indexes(name string) (statements []string) {
	for _, written := range data.List(w.node.Config().Get("indexes")) {
		index, _ := written.(data.Map)
		unique, method := "", ""
		if index.Bool("unique", false) {
			unique = "unique "
		}
		if index.String("type") != "" {
			method = " using " + index.String("type")
		}
		statements = append(statements, fmt.Sprintf("create %sindex on %s%s (%s)", unique, name, method, strings.Join(index.Strings("columns"), ", ")))
	}
	return statements
}

func (w *work) comments(ctx context.Context, kind engine.Kind, name string) (statements []string, err error) {
	persist, d := w.node.Config().Map.Map("persist_docs"), w.DB.Dialect
	if d == sqlite.Dialect {
		return nil, nil
	}
	if description := w.Snapshot.Describe(w.node.Package, w.node.Properties.Description); description != "" && persist.Bool("relation", false) {
		statements = append(statements, fmt.Sprintf("comment on %s %s is %s", kind, name, d.QuoteString(description)))
	}
	if !persist.Bool("columns", false) {
		return statements, nil
	}
	columns, err := w.session.Columns(ctx, w.node.Relation())
	for _, declared := range w.node.Properties.Columns {
		description := w.Snapshot.Describe(w.node.Package, declared.Description)
		if column, exists := write.Find(columns, declared.Name); exists && description != "" {
			statements = append(statements, fmt.Sprintf("comment on column %s.%s is %s", name, d.QuoteIdent(column.Name), d.QuoteString(description)))
		}
	}
	return statements, err
}
