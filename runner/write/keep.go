package write

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// Reload gives the destination, which is a table, the rows of a fill and no others. It does so in place if the columns
// stay the same and the engine has transactions. Otherwise a new table gets what the old one had.
func (t *Table) Reload(ctx context.Context, fill Fill) error {
	return t.stage(ctx, fill, func(staged project.Relation) error {
		had, incoming, err := t.columnsBeside(ctx, staged)
		if err != nil {
			return err
		}
		if !t.Transactions || !slices.Equal(had, incoming) {
			return t.publishKeeping(ctx, staged)
		}
		return t.Commit(func() error {
			return t.Refill(ctx, t.Destination, func() error {
				list := t.ColumnList(incoming)
				insert := fmt.Sprintf("insert into %s (%s) select %[2]s from %s", t.Name(t.Destination), list, t.Name(staged))
				return t.ExecAll(ctx, insert, "drop table "+t.Name(staged))
			})
		})
	})
}

// Reshape gives the destination exactly these columns and keeps its rows: columns are matched by name and cast,
// new ones are null, and the rest are dropped.
func (t *Table) Reshape(ctx context.Context, columns []engine.Column) error {
	had, err := t.Columns(ctx, t.Destination)
	if err != nil {
		return err
	}
	var change engine.Alteration
	for _, old := range had {
		now, stays := t.FindColumn(columns, old.Name)
		if !stays {
			change.Drop = append(change.Drop, old)
		} else if !strings.EqualFold(old.Type, now.Type) {
			change.Retype = append(change.Retype, engine.Column{Name: old.Name, Type: now.Type})
		}
	}
	for _, column := range columns {
		if _, known := t.FindColumn(had, column.Name); !known {
			change.Add = append(change.Add, column)
		}
	}
	return t.alter(ctx, had, change, func(project.Relation) error { return nil })
}

// alter changes the destination's columns, which are had, and then its rows by writeTo. Readers see both or neither.
func (t *Table) alter(ctx context.Context, had []engine.Column, change engine.Alteration, writeTo func(table project.Relation) error) error {
	changedCopy := func(copied project.Relation) (int64, error) {
		if _, err := t.CreateTableAs(ctx, copied, t.AlteredRows(t.Destination, had, change)); err != nil {
			return 0, err
		}
		return 0, writeTo(copied)
	}
	if !change.IsEmpty() && !t.Transactions {
		return t.stage(ctx, changedCopy, func(staged project.Relation) error { return t.publishKeeping(ctx, staged) })
	}
	if t.Check != nil {
		if err := t.With(ctx, changedCopy, func(copied project.Relation, _ int64) error { return t.Check(copied) }); err != nil {
			return err
		}
	}
	return t.Commit(func() error {
		return t.Alter(ctx, t.Destination, change, func() error { return writeTo(t.Destination) })
	})
}

// publishKeeping replaces the destination, and gives the new table what the old one had.
func (t *Table) publishKeeping(ctx context.Context, staged project.Relation) error {
	return t.Commit(func() error {
		return t.Transaction(ctx, func() error {
			had, err := t.Belongings(ctx, t.Destination)
			if err != nil {
				return err
			}
			layout := t.Layout
			if len(layout.Properties) == 0 {
				layout.Properties = had.Layout.Properties
			}
			if err := t.Publish(ctx, staged, t.Destination, layout); err != nil {
				return err
			}
			if !t.Transactions {
				ctx = context.WithoutCancel(ctx) // The table is published, so what it had must follow.
			}
			return t.Restore(ctx, t.Destination, had)
		})
	})
}

// columnsBeside lists the destination's columns, and those of a working table.
func (t *Table) columnsBeside(ctx context.Context, working project.Relation) (had, incoming []engine.Column, err error) {
	if had, err = t.Columns(ctx, t.Destination); err != nil {
		return nil, nil, err
	}
	incoming, err = t.Columns(ctx, working)
	return had, incoming, err
}
