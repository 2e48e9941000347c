package engine

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"runnel/analysis/project"
)

// Drop removes a table or view if it exists. It never takes dependent views with it.
func (s *Session) Drop(ctx context.Context, relation project.Relation) error {
	return s.driver.Drop(ctx, s, s.Stored(relation))
}

// CreateTable creates an empty table.
func (s *Session) CreateTable(ctx context.Context, table project.Relation, columns []Column) error {
	definitions := make([]string, len(columns))
	for i, column := range columns {
		definitions[i] = s.Dialect.QuoteIdent(column.Name) + " " + column.Type
	}
	return s.ExecAll(ctx, fmt.Sprintf("create table %s (%s)", s.Name(table), strings.Join(definitions, ", ")))
}

// ColumnList writes the columns' names, quoted, with commas.
func (t *Traits) ColumnList(columns []Column) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = t.Dialect.QuoteIdent(column.Name)
	}
	return strings.Join(names, ", ")
}

// CreateTableAs creates a table from a query, and returns its rows. An error's offset is in the query.
func (s *Session) CreateTableAs(ctx context.Context, table project.Relation, query string) (int64, error) {
	created, err := s.ExecQuery(ctx, "create table "+s.Name(table)+" as", query)
	if err != nil || !s.Untyped {
		return created, err
	}
	// SQLite reports the rows of an earlier statement.
	return s.Count(ctx, s.Name(table))
}

// Count gives the rows of a table's name or a Subquery.
func (s *Session) Count(ctx context.Context, from string) (int64, error) {
	value, err := s.Value(ctx, "select count(*) from "+from+" counted")
	count, _ := value.(int64)
	return count, err
}

// ReplaceView makes a relation a view of a query, whatever it was. An error's offset is in the query.
func (s *Session) ReplaceView(ctx context.Context, view project.Relation, query string) error {
	return s.Transaction(ctx, func() error { return s.driver.ReplaceView(ctx, s, s.Stored(view), query) })
}

// Publish puts a staged table in the place of a table, a view or nothing, in the same schema. Readers see the old
// rows or the new ones, and views on the destination stay. The staged table is gone afterwards.
func (s *Session) Publish(ctx context.Context, staged, destination project.Relation) error {
	return s.Transaction(ctx, func() error { return s.driver.Publish(ctx, s, s.Stored(staged), s.Stored(destination)) })
}

// Rename gives a table, or on a server a view, another name in its schema.
func (s *Session) Rename(ctx context.Context, kind Kind, from, to project.Relation) error {
	name := s.Dialect.QuoteIdent(s.Stored(to).Identifier)
	return s.ExecAll(ctx, fmt.Sprintf("alter %s %s rename to %s", kind, s.Name(from), name))
}

// Aside names a helper relation beside another. The name ends in "__runnel_" and the purpose, and fits the engine.
func (d *Database) Aside(relation project.Relation, purpose string) project.Relation {
	aside, suffix := d.Stored(relation), "__runnel_"+purpose
	if d.MaxNameLength > 0 && len(aside.Identifier)+len(suffix) > d.MaxNameLength {
		suffix = fmt.Sprintf("_%08x%s", crc32.ChecksumIEEE([]byte(aside.Identifier)), suffix)
		aside.Identifier = strings.ToValidUTF8(aside.Identifier[:d.MaxNameLength-len(suffix)], "")
	}
	aside.Identifier += suffix
	return aside
}

// Reshape gives a table exactly these columns and keeps its rows: columns are matched by name and cast, new ones are
// null, and the rest are dropped. Columns that are only added are added in place; otherwise a copy is published.
func (s *Session) Reshape(ctx context.Context, table project.Relation, columns []Column) error {
	existing, err := s.Columns(ctx, table)
	if err != nil {
		return err
	}
	var added, values []string
	var kept []Column
	inPlace := true
	for _, column := range columns {
		name := s.Dialect.QuoteIdent(column.Name)
		old, found := s.FindColumn(existing, column.Name)
		if !found {
			added = append(added, fmt.Sprintf("alter table %s add column %s %s", s.Name(table), name, column.Type))
			continue
		}
		kept, values = append(kept, column), append(values, s.Cast(name, column.Type))
		inPlace = inPlace && strings.EqualFold(old.Type, column.Type)
	}
	return s.Transaction(ctx, func() error {
		if inPlace && len(kept) == len(existing) {
			return s.ExecAll(ctx, added...)
		}
		return s.Stage(ctx, table, func(staged project.Relation) error {
			if err := s.CreateTable(ctx, staged, columns); err != nil || kept == nil {
				return err
			}
			return s.ExecAll(ctx, fmt.Sprintf("insert into %s (%s) select %s from %s",
				s.Name(staged), s.ColumnList(kept), strings.Join(values, ", "), s.Name(table)))
		})
	})
}

// Stage has create make a table beside the destination, and publishes it. A failure leaves the destination as it was.
func (s *Session) Stage(ctx context.Context, destination project.Relation, create func(staged project.Relation) error) error {
	staged := s.Aside(destination, "new")
	return s.Transaction(ctx, func() error {
		if err := s.Drop(ctx, staged); err != nil {
			return err
		}
		if err := create(staged); err != nil {
			return err
		}
		return s.Publish(ctx, staged, destination)
	})
}

// FindColumn finds a column by its stored name.
func (t *Traits) FindColumn(columns []Column, name string) (Column, bool) {
	key := t.Dialect.Key(name, true)
	for _, column := range columns {
		if t.Dialect.Key(column.Name, true) == key {
			return column, true
		}
	}
	return Column{}, false
}

// Load adds rows to an existing table in constant memory. Cells are those of Rows; a string goes into a column
// of any type, as a cast would read it. A failure may leave some of the rows, so load into a staged table.
func (s *Session) Load(ctx context.Context, table project.Relation, columns []Column, rows RowSource) (int64, error) {
	if s.Options.ReadOnly {
		return 0, ErrReadOnly
	}
	loaded, err := s.driver.Load(ctx, s, s.Stored(table), columns, rows)
	return loaded, s.explain(ctx, err, "")
}

// VacuumOptions say how much Vacuum does.
type VacuumOptions struct {
	// Retention is how long old versions of a table are kept, where the engine keeps any. Zero is its default.
	Retention time.Duration
	// Compact rewrites the table's storage too.
	Compact bool
}

// Vacuum gives back the space that a table no longer needs, in the engine's own way.
func (s *Session) Vacuum(ctx context.Context, table project.Relation, options VacuumOptions) error {
	return s.driver.Vacuum(ctx, s, s.Stored(table), options)
}
