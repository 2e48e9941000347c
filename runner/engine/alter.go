package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
)

// Alteration is a change to a table's columns. Drop and Retype have the table's own names, and Retype the new types.
type Alteration struct{ Add, Drop, Retype []Column }

// IsEmpty reports whether the table stays as it is.
func (a Alteration) IsEmpty() bool { return len(a.Add) == 0 && a.OnlyAdds() }

// OnlyAdds reports whether the columns that the table has stay as they are.
func (a Alteration) OnlyAdds() bool { return len(a.Drop)+len(a.Retype) == 0 }

// Applied gives the columns that a table has after the change.
func (a Alteration) Applied(had []Column) (columns []Column) {
	for _, column := range had {
		if at := slices.IndexFunc(a.Retype, func(retyped Column) bool { return retyped.Name == column.Name }); at >= 0 {
			columns = append(columns, a.Retype[at])
		} else if !slices.Contains(a.Drop, column) {
			columns = append(columns, column)
		}
	}
	return append(columns, a.Add...)
}

// Alter changes a table's columns in place and then calls write, in one transaction, which the engine must have.
// The table keeps all that does not rest on a dropped column.
func (s *Session) Alter(ctx context.Context, table project.Relation, change Alteration, write func() error) error {
	if change.IsEmpty() {
		return write()
	}
	return s.Transaction(ctx, func() error { return s.driver.Alter(ctx, s, s.Stored(table), change, write) })
}

// Refill empties a table and then calls write, in one transaction, which the engine must have.
func (s *Session) Refill(ctx context.Context, table project.Relation, write func() error) error {
	return s.Transaction(ctx, func() error { return s.driver.Refill(ctx, s, s.Stored(table), write) })
}

// AlterColumns runs the plain ALTER TABLE statements of a change. It is for the packages of engines.
func (s *Session) AlterColumns(ctx context.Context, table project.Relation, change Alteration) error {
	alter, quote := "alter table "+s.Name(table), s.Dialect.QuoteIdent
	var statements []string
	// Columns are added first, since a table can't be without any.
	for _, column := range change.Add {
		statements = append(statements, alter+" add column "+quote(column.Name)+" "+column.Type)
	}
	for _, column := range change.Drop {
		statements = append(statements, alter+" drop column "+quote(column.Name))
	}
	for _, column := range change.Retype {
		retype := alter + " alter column " + quote(column.Name) + " type " + column.Type
		// A cast would cut a text that is too long. With none, the engine refuses it.
		if s.TypeOf(column.Type).Length() == 0 {
			retype += " using " + s.Cast(quote(column.Name), column.Type)
		}
		statements = append(statements, retype)
	}
	return s.ExecAll(ctx, statements...)
}

// Rebuild makes a change that the engine can't make in place, inside a transaction. It replaces a table by one with these
// definitions, and gives that its rows and what it had. It is for the packages of engines.
func (s *Session) Rebuild(ctx context.Context, table project.Relation, change Alteration, definitions []string, had Belongings) error {
	rebuilt := s.Aside(table, "new")
	if _, err := s.Create(ctx, NewTable{Relation: rebuilt, Definitions: definitions}); err != nil {
		return err
	}
	if err := s.ExecAll(ctx, "insert into "+s.Name(rebuilt)+" "+s.AlteredRows(table, had.Columns, change)); err != nil {
		return err
	}
	if err := s.Publish(ctx, rebuilt, table, had.Layout); err != nil {
		return err
	}
	return s.Restore(ctx, table, had)
}

// AlteredRows selects a table's rows as they will be after a change. had are its columns now.
func (d *Database) AlteredRows(table project.Relation, had []Column, change Alteration) string {
	var items []string
	for _, column := range change.Applied(had) {
		item := d.Dialect.QuoteIdent(column.Name)
		if slices.Contains(change.Add, column) {
			item = d.Cast("null", column.Type) + " as " + item
		} else if slices.Contains(change.Retype, column) {
			item = d.Cast(item, column.Type) + " as " + item
		}
		items = append(items, item)
	}
	return fmt.Sprintf("select %s from %s", strings.Join(items, ", "), d.Name(table))
}
