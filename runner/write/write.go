// Package write changes one table so that readers see its old rows or its new ones, never a mix.
// Where the engine has no transactions, the table changes in a single statement.
package write

import (
	"context"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// Table is a write to one destination.
type Table struct {
	*engine.Session
	Destination project.Relation
	// Check, if set, sees a stand-in that holds what the destination is about to, and may refuse it.
	Check func(standIn project.Relation) error
	// Commit runs the step that changes the destination, with whatever else must take effect together with it.
	Commit func(step func() error) error

	// Rows are those written, where the engine tells. Replaced says that the destination is a new table.
	Rows     int64
	Replaced bool
	Warnings []string
}

// Fill creates a table and returns its number of rows, where the engine tells.
type Fill func(table project.Relation) (int64, error)

// Query is the Fill of a query's rows.
func (t *Table) Query(ctx context.Context, query string) Fill {
	return func(table project.Relation) (int64, error) { return t.CreateTableAs(ctx, table, query) }
}

// Replace builds a table aside, checks it, and puts it in the destination's place.
func (t *Table) Replace(ctx context.Context, fill Fill) error {
	return t.withTable(ctx, func(staged project.Relation) error {
		rows, err := fill(staged)
		if err == nil && t.Check != nil {
			err = t.Check(staged)
		}
		if err != nil {
			return err
		}
		t.Rows, t.Replaced = t.Rows+rows, true
		return t.Commit(func() error { return t.Publish(ctx, staged, t.Destination) })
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
	table.Identifier = workPrefix(t.Database) + strings.ToLower(rand.Text()[:12])
	err := use(table)
	if err != nil {
		// This fails in a broken transaction, whose rollback drops the table. What else is left, Sweep clears.
		_, _ = t.Exec(context.WithoutCancel(ctx), "drop table if exists "+t.Name(table))
	}
	return err
}

// workPrefix starts the name of every working table. It differs by target schema, as the lock does.
func workPrefix(db *engine.Database) string {
	return fmt.Sprintf("runnel_tmp_%08x_", crc32.ChecksumIEEE([]byte(db.Home.Schema)))
}

// Sweep drops the working tables that killed runs left among the names of a relation's schema. It needs the lock.
func Sweep(ctx context.Context, s *engine.Session, inSchemaOf project.Relation, names map[string]engine.Kind) error {
	table, prefix := s.Stored(inSchemaOf), workPrefix(s.Database)
	for name, kind := range names {
		if table.Identifier = name; kind == engine.Table && strings.HasPrefix(name, prefix) {
			if err := s.ExecAll(ctx, "drop table if exists "+s.Name(table)); err != nil {
				return err
			}
		}
	}
	return nil
}
