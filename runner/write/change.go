package write

import (
	"context"

	"runnel/analysis/project"
)

// Strategy is how new rows join those that a table has.
type Strategy string

const (
	// Append only adds rows.
	Append Strategy = "append"
	// DeleteInsert removes the rows of the window, and those with a key among the new rows, and then adds these.
	DeleteInsert Strategy = "delete+insert"
	// Merge updates the rows with a key among the new rows, and adds the rest.
	Merge Strategy = "merge"
)

// The aliases of the destination and the new rows are dbt's, because users write them in predicates.
const (
	Old = "DBT_INTERNAL_DEST"
	New = "DBT_INTERNAL_SOURCE"
)

// Change is an incremental write.
type Change struct {
	Strategy Strategy
	// Keys are columns, or for DeleteInsert also expressions.
	Keys []string
	// NullKeysMatch lets a null in a key match a null in a merge. With a cursor it always does.
	NullKeysMatch bool
	// Predicates narrow the rows of the destination that a key can match.
	Predicates []string
	// Update, unless empty, lists the only columns that Merge updates, and Keep those that it leaves.
	Update, Keep []string
	// Adds, if set, is the condition on the new rows that Merge adds whatever their key. The others only update.
	Adds           string
	OnSchemaChange string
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
		m := &merger{Session: t.Session, Change: change, delta: t.Name(delta), columns: shape.written}
		if err := m.inspect(ctx, t.Name(t.Destination), shape.Add); err != nil {
			return err
		}
		t.Rows += rows
		writeTo := func(table project.Relation) error { return t.ExecAll(ctx, m.statements(t.Name(table))...) }
		return t.alter(ctx, shape.had, shape.Alteration, writeTo)
	})
}
