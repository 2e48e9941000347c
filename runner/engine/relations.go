package engine

import (
	"context"
	"errors"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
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

// pair is a name, and what the catalog says about it.
type pair struct{ name, value string }

// pairs runs a query for its first two columns, as text. What does not exist has no rows, and nor has an empty query.
func (s *Session) pairs(ctx context.Context, query string) ([]pair, error) {
	if query == "" {
		return nil, nil
	}
	_, rows, err := s.Fetch(ctx, query, -1)
	if errors.Is(err, ErrNoRelation) {
		return nil, nil
	}
	var pairs []pair
	for _, row := range rows {
		pairs = append(pairs, pair{Format(row[0], types.Text), Format(row[min(1, len(row)-1)], types.Text)})
	}
	return pairs, err
}

// List gives the kind of everything in a relation's schema with one query, by Dialect.Key of each name.
// A schema that does not exist is empty.
func (s *Session) List(ctx context.Context, inSchemaOf project.Relation) (map[string]Kind, error) {
	found, err := s.pairs(ctx, s.driver.RelationsSQL(s.SchemaOf(inSchemaOf)))
	kinds := make(map[string]Kind, len(found))
	for _, pair := range found {
		kinds[s.Dialect.Key(pair.name, true)] = Kind(pair.value)
	}
	return kinds, err
}

// Kind says what a relation is, or Missing.
func (s *Session) Kind(ctx context.Context, relation project.Relation) (Kind, error) {
	if driver, inspects := s.driver.(tableReader); inspects {
		kind, _, err := driver.Inspect(ctx, s, s.Stored(relation))
		return kind, s.explain(ctx, err, "")
	}
	found, err := s.pairs(ctx, s.driver.RelationsSQL(s.Stored(relation)))
	if len(found) == 0 {
		return Missing, err
	}
	return Kind(found[0].value), nil
}

// Columns lists a relation's columns. One that does not exist has none.
func (s *Session) Columns(ctx context.Context, relation project.Relation) ([]Column, error) {
	if driver, inspects := s.driver.(tableReader); inspects {
		_, columns, err := driver.Inspect(ctx, s, s.Stored(relation))
		return columns, s.explain(ctx, err, "")
	}
	found, err := s.pairs(ctx, s.driver.ColumnsSQL(s.Stored(relation)))
	var columns []Column
	for _, pair := range found {
		columns = append(columns, Column{pair.name, pair.value})
	}
	return columns, err
}

// SchemaOf is a relation's schema, as the engine stores it.
func (d *Database) SchemaOf(relation project.Relation) project.Relation {
	schema := d.Stored(relation)
	schema.Identifier = ""
	return schema
}

// HasSchema reports whether a relation's schema exists.
func (s *Session) HasSchema(ctx context.Context, of project.Relation) (bool, error) {
	schema := s.SchemaOf(of)
	found, err := s.pairs(ctx, s.driver.SchemasSQL(schema.Database))
	key := s.Dialect.Key(schema.Schema, true)
	return slices.ContainsFunc(found, func(p pair) bool { return s.Dialect.Key(p.name, true) == key }), err
}

// CreateSchema creates a relation's schema unless it exists.
func (s *Session) CreateSchema(ctx context.Context, of project.Relation) error {
	if err := s.CheckName(s.SchemaOf(of)); err != nil {
		return err
	}
	// Asking first spares users who may write to a schema but not create one.
	if exists, err := s.HasSchema(ctx, of); err != nil || exists {
		return err
	}
	return s.driver.CreateSchema(ctx, s, s.SchemaOf(of))
}

// DropSchema drops a relation's schema if it exists. It fails when the schema holds anything.
func (s *Session) DropSchema(ctx context.Context, of project.Relation) error {
	if exists, err := s.HasSchema(ctx, of); !exists {
		return err
	}
	return s.driver.DropSchema(ctx, s, s.SchemaOf(of))
}
