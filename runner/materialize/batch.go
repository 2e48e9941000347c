package materialize

import (
	"context"
	"fmt"

	"runnel/analysis/cursor"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/template/render"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// batch is one window of a cursor model, ready to be written.
//
// Its query reads the inputs through the window. Most queries then give that window's rows. One that moves its cursor,
// say into local days, gives parts of the days at either edge. It is run again over whole inputs, for the rows that
// the window's reached.
type batch struct {
	*Asset
	course *Course
	window cursor.Window
	query  string
	// mayWiden says that the query can be run over whole inputs, and still gives the rows that it would give a batch.
	mayWiden bool
}

func (a *Asset) newBatch(ctx context.Context, c *Course, window cursor.Window) (*batch, error) {
	query, uses, err := a.renderThrough(ctx, c, window)
	// A template that looks at the bounds of a microbatch may label its rows with them.
	mayWiden := uses.filter && !uses.bounds || uses.bounds && a.Recipe.Cursor.BatchSize.IsZero()
	return &batch{Asset: a, course: c, window: window, query: query, mayWiden: mayWiden}, err
}

// windowUses are the ways in which a rendered query depends on its window.
type windowUses struct{ filter, bounds bool }

// renderThrough renders the model so that it reads its inputs through a window.
func (a *Asset) renderThrough(ctx context.Context, c *Course, window cursor.Window) (query string, uses windowUses, err error) {
	spec, bounds := a.Recipe.Cursor, a.windows().Batch(window)
	bounds.FiltersAsDbt = spec.EventTime
	query, err = a.Query(ctx, attempt.Rendering{
		Variables: bounds.Variables(),
		StandIn: func(entry *render.Entry, written string) string {
			for _, input := range spec.Inputs {
				if input.Filter && a.Recipe.Inputs[input.Name].ID == entry.ID {
					uses.filter = true
					return a.rowsWithin(written, window, c.columns[input.Name])
				}
			}
			return ""
		},
	})
	uses.bounds = bounds.WasRead
	return query, uses, err
}

func (a *Asset) rowsWithin(from string, window cursor.Window, column cursorsql.Column) string {
	return fmt.Sprintf("select * from %s runnel_input where %s", from, a.windows().Within(window, column))
}

// merges reports whether dbt's microbatch strategy would merge the batch, rather than replace its window.
func (b *batch) merges() bool {
	return b.Recipe.Cursor.EventTime && b.DB.MicrobatchMerges && len(b.Recipe.Keys) > 0
}

// writeTo adds the batch to a table, or with amends false replaces the table by it.
func (b *batch) writeTo(ctx context.Context, destination *write.Table, amends bool) error {
	if !amends {
		return destination.Replace(ctx, b.rows(ctx, true))
	}
	change := b.Recipe.change
	if b.merges() {
		change.Strategy = settings.Merge
	}
	change.Cursor = &write.Cursor{
		Column: b.Recipe.Cursor.Column, Volatile: b.course.volatile, WholePositions: b.mayWiden, Late: &b.late,
		Within: func(column engine.Column) string {
			return b.windows().Within(b.window, cursorsql.Column{SQL: b.DB.Dialect.QuoteIdent(column.Name), Kind: b.DB.KindOf(column.Type)})
		},
	}
	return destination.Apply(ctx, b.rows(ctx, false), change)
}

// rows fills a table with what the batch writes. A table that is to be published gets the constraints of its contract.
func (b *batch) rows(ctx context.Context, published bool) write.Fill {
	return func(table project.Relation) (int64, error) {
		count, err := b.fill(ctx, b.query, published)(table)
		if err != nil || b.window == b.course.Whole {
			return count, err
		}
		better, err := b.betterQuery(ctx, table, published)
		if err != nil || better == "" {
			return count, err
		}
		if err := b.Session.ExecAll(ctx, "drop table "+b.DB.Name(table)); err != nil {
			return 0, err
		}
		return b.fill(ctx, better, published)(table)
	}
}

// betterQuery looks at the rows that the query gave. It is "" when they are the right ones.
func (b *batch) betterQuery(ctx context.Context, given project.Relation, isFirst bool) (string, error) {
	spec, reading, table := b.Recipe.Cursor, b.course.reading, b.DB.Name(given)
	columns, err := b.Session.Columns(ctx, given)
	found, hasCursor := write.Find(columns, spec.Column)
	if !hasCursor {
		return "", err // The write says so.
	}
	column := cursorsql.Column{SQL: b.DB.Dialect.QuoteIdent(found.Name), Kind: b.DB.KindOf(found.Type)}
	_, counts, err := b.Session.Fetch(ctx, fmt.Sprintf("select max(case when not %s then 1 end), max(case when %s is null then 1 end) from %s",
		b.windows().Within(b.window, column), column.SQL, table), 1)
	if err != nil {
		return "", err
	}
	hasStrays, hasNulls := counts[0][0] != nil, counts[0][1] != nil
	// A row with no position may belong with rows of any window.
	mixesNulls := hasNulls && !spec.EventTime && (reading.Groups || reading.Ranks || !b.window.Nulls)
	if b.mayWiden && (reading.Moves || hasStrays || mixesNulls) {
		covered := b.window
		covered.Nulls = covered.Nulls || hasNulls && !spec.EventTime
		span, err := b.windows().Span(ctx, b.Session, table, column)
		if err != nil {
			return "", err
		}
		if span != nil {
			covered = spec.Scale.Cover(covered, *span)
		}
		whole, err := b.wholeQuery(ctx)
		return b.rowsWithin(engine.Subquery(b.DB.Dialect, whole), covered, column), err
	}
	// As in dbt, a batch that replaces its window keeps only the rows that lie in it.
	replacesWindow := spec.EventTime && !b.merges() && !isFirst
	if replacesWindow && (hasStrays || hasNulls) {
		return b.rowsWithin(engine.Subquery(b.DB.Dialect, b.query), b.window, column), nil
	}
	return "", nil
}

// wholeQuery is the query of a rebuild.
func (b *batch) wholeQuery(ctx context.Context) (string, error) {
	defer func(was bool) { b.IsIncremental = was }(b.IsIncremental)
	b.IsIncremental = false
	query, _, err := b.renderThrough(ctx, b.course, b.course.Whole)
	return query, err
}
