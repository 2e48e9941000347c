// Package write changes one table so that readers see its old rows or its new ones, never a mix.
// Where the engine has no transactions, the table changes in a single statement.
package write

import (
	"context"
	"crypto/rand"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// Table is a write to one destination.
type Table struct {
	*engine.Session
	Destination project.Relation
	// Layout is that of a table which replaces the destination.
	Layout engine.Layout
	// Check, if set, sees a stand-in that holds what the destination is about to, and may refuse it.
	Check func(standIn project.Relation) error
	// Commit runs the step that changes the destination, with whatever else must take effect together with it.
	Commit func(step func() error) error

	// Rows are those written, where the engine tells. Replaced says that the destination is a new table,
	// which has nothing of the old one's.
	Rows     int64
	Replaced bool
	Warnings []string

	// staged is the working table that is being filled to take the destination's place.
	staged project.Relation
}

// Fill creates a table and returns its number of rows, where the engine tells.
type Fill func(table project.Relation) (int64, error)

// Query is the Fill of a query's rows.
func (t *Table) Query(ctx context.Context, query string) Fill {
	return func(table project.Relation) (int64, error) {
		created := engine.NewTable{Relation: table, Query: query}
		if table == t.staged {
			created.Layout = t.Layout
		}
		return t.Create(ctx, created)
	}
}

// Replace builds a table aside, checks it, and puts it in the destination's place.
func (t *Table) Replace(ctx context.Context, fill Fill) error {
	return t.stage(ctx, fill, func(staged project.Relation) error {
		t.Replaced = true
		return t.Commit(func() error { return t.Publish(ctx, staged, t.Destination, t.Layout) })
	})
}

// Export builds a table aside and checks it, for publish to copy its rows elsewhere.
func (t *Table) Export(ctx context.Context, fill Fill, publish func(staged project.Relation) error) error {
	return t.stage(ctx, fill, func(staged project.Relation) error {
		t.Replaced = true
		return t.Commit(func() error {
			if err := publish(staged); err != nil {
				return err
			}
			return t.ExecAll(ctx, "drop table "+t.Name(staged))
		})
	})
}

// stage fills a working table with what the destination is to hold, and checks it. publish must use the table up.
func (t *Table) stage(ctx context.Context, fill Fill, publish func(staged project.Relation) error) error {
	if err := t.CheckName(t.Destination); err != nil {
		return err
	}
	return t.withTable(ctx, func(staged project.Relation) error {
		t.staged = staged
		rows, err := fill(staged)
		if err == nil && t.Check != nil {
			err = t.Check(staged)
		}
		if err != nil {
			return err
		}
		t.Rows += rows
		return publish(staged)
	})
}

// Aside is a write to a staged table, which nobody reads yet.
func (t *Table) Aside(staged project.Relation) *Table {
	return &Table{Session: t.Session, Destination: staged, Commit: func(step func() error) error { return step() }}
}

// With fills a working table beside the destination, lends it to use, and drops it.
func (t *Table) With(ctx context.Context, fill Fill, use func(table project.Relation, rows int64) error) error {
	return t.withTable(ctx, func(table project.Relation) error {
		rows, err := fill(table)
		if err == nil {
			err = use(table, rows)
		}
		if err != nil {
			return err
		}
		return t.ExecAll(context.WithoutCancel(ctx), "drop table "+t.Name(table))
	})
}

// withTable lends the name of a working table, which is dropped if use fails.
func (t *Table) withTable(ctx context.Context, use func(table project.Relation) error) error {
	table := t.Stored(t.Destination)
	table.Identifier = t.WorkPrefix() + strings.ToLower(rand.Text()[:12])
	err := use(table)
	if err != nil {
		// This fails in a broken transaction, whose rollback drops the table. What else is left, Sweep clears.
		_, _ = t.Exec(context.WithoutCancel(ctx), "drop table if exists "+t.Name(table))
	}
	return err
}

// Sweep drops the working tables that killed runs left among the names of a relation's schema. It needs the lock.
func Sweep(ctx context.Context, s *engine.Session, inSchemaOf project.Relation, names map[string]engine.Kind) error {
	table, prefix := s.Stored(inSchemaOf), s.WorkPrefix()
	for name, kind := range names {
		if table.Identifier = name; kind == engine.Table && strings.HasPrefix(name, prefix) {
			if err := s.ExecAll(ctx, "drop table if exists "+s.Name(table)); err != nil {
				return err
			}
		}
	}
	return nil
}
