package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel/analysis/project"
)

// Kind is what a relation is, in the words of DROP.
type Kind string

// The kinds of relation. Missing is the kind of one that does not exist.
const (
	Missing          Kind = ""
	Table            Kind = "table"
	View             Kind = "view"
	MaterializedView Kind = "materialized view"
)

// VacuumOptions say how much Vacuum does.
type VacuumOptions struct {
	// Retention is how long old versions of a table are kept, where the engine keeps any. Zero is its default.
	Retention time.Duration
	// Compact rewrites the table's storage too.
	Compact bool
}

// pairs runs a query for two columns of text. What does not exist has no rows.
func (s *Session) pairs(ctx context.Context, query string) ([]Column, error) {
	_, rows, err := s.Fetch(ctx, query, -1)
	if errors.Is(err, ErrNoRelation) {
		return nil, nil
	}
	var pairs []Column
	for _, row := range rows {
		pairs = append(pairs, Column{Format(row[0], Text), Format(row[len(row)-1], Text)})
	}
	return pairs, err
}

// List gives the kind of everything in a relation's schema with one query, by Dialect.Key of each name.
// A schema that does not exist is empty.
func (s *Session) List(ctx context.Context, inSchemaOf project.Relation) (map[string]Kind, error) {
	found, err := s.pairs(ctx, s.driver.RelationsSQL(s.schemaOf(inSchemaOf)))
	kinds := make(map[string]Kind, len(found))
	for _, pair := range found {
		kinds[s.Dialect.Key(pair.Name, true)] = Kind(pair.Type)
	}
	return kinds, err
}

// Kind says what a relation is, or Missing.
func (s *Session) Kind(ctx context.Context, relation project.Relation) (Kind, error) {
	found, err := s.pairs(ctx, s.driver.RelationsSQL(s.Stored(relation)))
	if len(found) == 0 {
		return Missing, err
	}
	return Kind(found[0].Type), nil
}

// Columns lists a relation's columns. One that does not exist has none.
func (s *Session) Columns(ctx context.Context, relation project.Relation) ([]Column, error) {
	return s.pairs(ctx, s.driver.ColumnsSQL(s.Stored(relation)))
}

func (d *Database) schemaOf(relation project.Relation) project.Relation {
	schema := d.Stored(relation)
	schema.Identifier = ""
	return schema
}

// HasSchema reports whether a relation's schema exists.
func (s *Session) HasSchema(ctx context.Context, of project.Relation) (bool, error) {
	schema := s.schemaOf(of)
	found, err := s.pairs(ctx, s.driver.SchemasSQL(schema.Database))
	key := s.Dialect.Key(schema.Schema, true)
	return slices.ContainsFunc(found, func(c Column) bool { return s.Dialect.Key(c.Name, true) == key }), err
}

// CreateSchema creates a relation's schema unless it exists.
func (s *Session) CreateSchema(ctx context.Context, of project.Relation) error {
	// Asking first spares users who may write to a schema but not create one.
	if exists, err := s.HasSchema(ctx, of); err != nil || exists {
		return err
	}
	return s.ExecAll(ctx, "create schema if not exists "+s.schemaOf(of).SQL(s.Dialect))
}

// DropSchema drops a relation's schema if it exists. It fails when the schema holds anything.
func (s *Session) DropSchema(ctx context.Context, of project.Relation) error {
	return s.ExecAll(ctx, "drop schema if exists "+s.schemaOf(of).SQL(s.Dialect))
}

// Drop removes a table or view if it exists. It never takes dependent views with it.
func (s *Session) Drop(ctx context.Context, relation project.Relation) error {
	kind, err := s.Kind(ctx, relation)
	if kind == Missing {
		return err
	}
	return s.ExecAll(ctx, fmt.Sprintf("drop %s %s", kind, s.Name(relation)))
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

// CreateTableAs creates a table from a query, and returns its rows where the engine tells.
// An error's offset is in the query.
func (s *Session) CreateTableAs(ctx context.Context, table project.Relation, query string) (int64, error) {
	return s.Exec(ctx, "create table "+s.Name(table)+" as\n"+query)
}

// ReplaceView makes a relation a view of a query, whatever it was, together with the statements in also.
// An error's offset is in the query.
func (s *Session) ReplaceView(ctx context.Context, view project.Relation, query string, also ...string) error {
	return s.Transaction(ctx, func() error {
		if err := s.Drop(ctx, view); err != nil {
			return err
		}
		return s.ExecAll(ctx, append([]string{"create view " + s.Name(view) + " as\n" + query}, also...)...)
	})
}

// Publish puts a staged table in the place of a table, a view or nothing, in the same schema. Readers see the old
// rows or the new ones, and views on the destination stay. The staged table is gone afterwards.
// The statements in also, such as a record of the build, commit with it, or without transactions follow it.
func (s *Session) Publish(ctx context.Context, staged, destination project.Relation, also ...string) error {
	return s.Transaction(ctx, func() error {
		if err := s.Drop(ctx, destination); err != nil {
			return err
		}
		rename := "alter table " + s.Name(staged) + " rename to " + s.Dialect.QuoteIdent(s.Stored(destination).Identifier)
		return s.ExecAll(ctx, append([]string{rename}, also...)...)
	})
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

// Vacuum gives back the space that a table no longer needs, in the engine's own way.
func (s *Session) Vacuum(ctx context.Context, table project.Relation, options VacuumOptions) error {
	return s.driver.Vacuum(ctx, s, s.Stored(table), options)
}
