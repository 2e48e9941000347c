package survey

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"runnel/analysis/project"
	"runnel/runner/attempt"
	"runnel/runner/engine"
)

// askDriver fills in the tables, a schema to a session. Only what stops all of them is an error.
func askDriver(ctx context.Context, invocation *attempt.Invocation, open engine.Opener, tables []*table) error {
	if err := invocation.Connect(ctx, open, true); err != nil {
		return err
	}
	db := invocation.DB
	defer db.Close()
	bySchema := map[project.Relation][]*table{}
	for _, t := range tables {
		schema := db.SchemaOf(t.relation)
		bySchema[schema] = append(bySchema[schema], t)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(invocation.Snapshot.Project.Target.Threads, 1))
	for schema, inSchema := range bySchema {
		group.Go(func() error {
			return invocation.WithSession(ctx, func(session *engine.Session) error { return askSchema(ctx, session, schema, inSchema) })
		})
	}
	return group.Wait()
}

// askSchema goes table by table only where the schema can't be listed, since a user may be allowed some of its tables and no more.
func askSchema(ctx context.Context, session *engine.Session, schema project.Relation, tables []*table) error {
	var names []string
	for _, t := range tables {
		names = append(names, session.Stored(t.relation).Identifier)
	}
	listed, unlisted := session.ColumnsOfTables(ctx, schema, slices.Compact(slices.Sorted(slices.Values(names))))
	if errors.Is(unlisted, engine.ErrLeftToDbt) {
		return unlisted
	}
	for i, t := range tables {
		var columns []engine.Column
		switch {
		case t.source != nil && t.source.Source.Expression != "":
			columns, t.failure = session.Describe(ctx, "select * from "+t.source.Source.Expression+" runnel_input")
		case unlisted != nil:
			columns, t.failure = session.Columns(ctx, t.relation)
		default:
			columns = listed[names[i]]
		}
		for _, column := range columns {
			t.columns = append(t.columns, project.Column{Name: column.Name, Type: column.Type})
		}
	}
	return context.Cause(ctx)
}
