package materialize

import (
	"context"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// decorate brings a relation's grants and comments in line with the config. As in dbt, only a new table gets indexes.
func (a *Asset) decorate(ctx context.Context, isNew bool) error {
	a.decorated = true
	kind := engine.Table
	switch a.Node.Materialization() {
	case project.AsView, project.AsExternal:
		kind = engine.View
	case project.AsMaterializedView:
		kind = engine.MaterializedView
	}
	if err := a.setGrants(ctx, a.Node.Relation(), isNew); err != nil {
		return err
	}
	if isNew && kind == engine.Table {
		if err := a.Session.CreateIndexes(ctx, a.Node.Relation(), a.indexes()); err != nil {
			return err
		}
	}
	return a.setComments(ctx, kind, isNew)
}

// decorateUnchanged serves a run that had no rows to write.
func (a *Asset) decorateUnchanged(ctx context.Context) error {
	config := a.Node.Config().Map
	if a.decorated || len(config.Map("grants"))+len(config.Map("persist_docs")) == 0 {
		return nil
	}
	return a.Session.Transaction(ctx, func() error { return a.decorate(ctx, false) })
}

// setGrants follows dbt: with no grants in the config it revokes none, and a new relation keeps its default privileges.
func (a *Asset) setGrants(ctx context.Context, relation project.Relation, isNew bool) error {
	configured := a.Node.Config().Grants()
	if len(configured) == 0 {
		return nil
	}
	var wanted []engine.Grant
	for _, entry := range configured {
		for _, grantee := range data.Strings(entry.Value) {
			wanted = append(wanted, engine.Grant{Privilege: entry.Key, Grantee: grantee})
		}
	}
	return a.Session.SetGrants(ctx, relation, wanted, !isNew || a.DB.ReplacingKeepsGrants)
}

func (a *Asset) indexes() (indexes []engine.Index) {
	for _, written := range data.List(a.Node.Config().Get("indexes")) {
		index, _ := written.(data.Map)
		indexes = append(indexes, engine.Index{Columns: index.Strings("columns"), Unique: index.Bool("unique", false), Method: index.String("type")})
	}
	return indexes
}

// setComments follows dbt: a column that is listed with no description loses its comment, but the relation does not.
func (a *Asset) setComments(ctx context.Context, kind engine.Kind, isNew bool) (err error) {
	persist, wanted := a.Node.Config().Map.Map("persist_docs"), engine.Comments{}
	if persist.Bool("relation", false) {
		if description := a.Snapshot.Describe(a.Node.Package, a.Node.Properties.Description); description != "" {
			wanted[""] = description
		}
	}
	if persist.Bool("columns", false) {
		columns, err := a.Session.Columns(ctx, a.Node.Relation())
		if err != nil {
			return err
		}
		for _, declared := range a.Node.Properties.Columns {
			if column, exists := write.Find(columns, declared.Name); exists && (!declared.Quote || a.DB.Dialect.Key(column.Name, true) == a.DB.Dialect.Key(declared.Name, true)) {
				wanted[column.Name] = a.Snapshot.Describe(a.Node.Package, declared.Description)
			}
		}
	}
	var has engine.Comments
	if !isNew && len(wanted) > 0 {
		if has, err = a.Session.Comments(ctx, a.Node.Relation()); err != nil {
			return err
		}
	}
	return a.Session.SetComments(ctx, kind, a.Node.Relation(), has, wanted)
}
