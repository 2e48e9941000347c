package write

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/engine"
)

// The aliases of the destination and the new rows are dbt's, because users write them in predicates.
const (
	Old = "DBT_INTERNAL_DEST"
	New = "DBT_INTERNAL_SOURCE"
)

// Change is an incremental write.
type Change struct {
	Strategy settings.Strategy
	// Keys are columns, or for DeleteInsert also expressions.
	Keys []string
	// NullKeysMatch lets a null in a key match a null in a merge. With a cursor it always does.
	NullKeysMatch bool
	// Predicates narrow the rows of the destination that a key can match.
	Predicates []string
	// Update, unless empty, lists the only columns that Merge updates, and Keep those that it leaves.
	Update, Keep []string
	// Clauses, if there are any, say all that Merge does.
	Clauses []settings.MergeClause
	// Partitions are the SQL that tells a row's partition; with none, the table is one. Replaced, if there are any,
	// are the values of the partitions that Overwrite removes, whatever the new rows are.
	Partitions, Replaced []string
	// Script, if set, writes the new rows in the place of a Strategy. It is given the columns to write.
	Script func(delta project.Relation, columns []engine.Column) error
	// Adds, if set, is the condition on the new rows that Merge adds whatever their key. The others only update.
	Adds           string
	OnSchemaChange settings.OnSchemaChange
	// Cursor is set for a cursor model.
	Cursor *Cursor
}

// Apply writes the rows of delta into the destination, which exists.
func (t *Table) Apply(ctx context.Context, delta Fill, change Change) error {
	return t.With(ctx, delta, func(delta project.Relation, rows int64) error {
		shape, err := t.compare(ctx, delta, change)
		if err != nil {
			return err
		}
		if change.Script != nil {
			t.Rows += rows
			return t.alterAndRun(ctx, shape, func() error { return change.Script(delta, shape.written) })
		}
		m := &merger{Session: t.Session, Change: change, delta: t.Name(delta), columns: shape.written}
		if m.clauses, err = m.spelledClauses(shape); err != nil {
			return err
		}
		if err := m.inspect(ctx, t.Name(t.Destination), shape.Add); err != nil {
			return err
		}
		t.Rows += rows
		writeTo := func(table project.Relation) error { return t.ExecAll(ctx, m.statements(t.Name(table))...) }
		return t.alter(ctx, shape.had, shape.Alteration, writeTo)
	})
}

// alterAndRun is alter for a user's script. That may name the destination itself, so it never runs on a copy.
func (t *Table) alterAndRun(ctx context.Context, s shape, script func() error) error {
	if t.Transactions {
		return t.Commit(func() error { return t.Alter(ctx, t.Destination, s.Alteration, script) })
	}
	if !s.IsEmpty() {
		if err := t.Aside(t.Destination).alter(ctx, s.had, s.Alteration, func(project.Relation) error { return nil }); err != nil {
			return err
		}
	}
	return t.Commit(script)
}
