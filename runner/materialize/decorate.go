package materialize

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// decorate gives a new table or view its grants, indexes and comments, where the engine has such things.
func (a *Asset) decorate(ctx context.Context) error {
	kind, name := engine.Table, a.DB.Name(a.Node.Relation())
	if a.Node.Materialization() == project.AsView {
		kind = engine.View
	}
	statements := a.grants(name)
	if kind == engine.Table && a.DB.Dialect == postgres.Dialect {
		statements = append(statements, a.indexes(name)...)
	}
	comments, err := a.comments(ctx, kind, name)
	if err != nil {
		return err
	}
	return a.Session.ExecAll(ctx, append(statements, comments...)...)
}

func (a *Asset) grants(name string) (statements []string) {
	if a.DB.Dialect != postgres.Dialect && a.DB.Dialect != trino.Dialect {
		return nil // An embedded engine has no users.
	}
	for _, grant := range a.Node.Config().Map.Map("grants") {
		for _, grantee := range data.Strings(grant.Value) {
			statements = append(statements, fmt.Sprintf("grant %s on %s to %s", strings.TrimPrefix(grant.Key, "+"), name, grantee))
		}
	}
	return statements
}

func (a *Asset) indexes(name string) (statements []string) {
	for _, written := range data.List(a.Node.Config().Get("indexes")) {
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

func (a *Asset) comments(ctx context.Context, kind engine.Kind, name string) (statements []string, err error) {
	persist, d := a.Node.Config().Map.Map("persist_docs"), a.DB.Dialect
	if d == sqlite.Dialect {
		return nil, nil
	}
	if description := a.Snapshot.Describe(a.Node.Package, a.Node.Properties.Description); description != "" && persist.Bool("relation", false) {
		statements = append(statements, fmt.Sprintf("comment on %s %s is %s", kind, name, d.QuoteString(description)))
	}
	if !persist.Bool("columns", false) {
		return statements, nil
	}
	columns, err := a.Session.Columns(ctx, a.Node.Relation())
	for _, declared := range a.Node.Properties.Columns {
		description := a.Snapshot.Describe(a.Node.Package, declared.Description)
		if column, exists := write.Find(columns, declared.Name); exists && description != "" {
			statements = append(statements, fmt.Sprintf("comment on column %s.%s is %s", name, d.QuoteIdent(column.Name), d.QuoteString(description)))
		}
	}
	return statements, err
}
