package engine

import (
	"context"
	"errors"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
)

// A Driver implements these where a query of ColumnsSQL's shape is not the best way to ask.
type (
	// schemaReader lists the columns of many tables of a schema at once, by the table's name.
	schemaReader interface {
		ColumnsOfTables(ctx context.Context, s *Session, schema project.Relation, tables []string) (map[string][]Column, error)
	}
	// tableReader describes one relation. One that does not exist is Missing, with no error.
	tableReader interface {
		Inspect(ctx context.Context, s *Session, relation project.Relation) (Kind, []Column, error)
	}
)

// ColumnsOfTables lists the columns of some tables of one schema, by their stored names, with as few queries as the engine
// allows. A table that does not exist is left out. It returns errors.ErrUnsupported where Columns is as good.
func (s *Session) ColumnsOfTables(ctx context.Context, inSchemaOf project.Relation, tables []string) (map[string][]Column, error) {
	reader, reads := s.driver.(schemaReader)
	if !reads {
		return nil, errors.ErrUnsupported
	}
	found, err := reader.ColumnsOfTables(ctx, s, s.SchemaOf(inSchemaOf), tables)
	if errors.Is(err, ErrNoRelation) {
		return nil, nil
	}
	return found, err
}

// FetchColumns runs a query whose rows are a table's name, a column's name, and the cells from which spell makes its type.
func (s *Session) FetchColumns(ctx context.Context, query string, spell func(cells []string) string) (map[string][]Column, error) {
	_, rows, err := s.Fetch(ctx, query, -1)
	found := map[string][]Column{}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Format(cell, types.Text)
		}
		found[cells[0]] = append(found[cells[0]], Column{cells[1], spell(cells[2:])})
	}
	return found, err
}

// StringList writes texts as the items of an IN list.
func (t *Traits) StringList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = t.Dialect.QuoteString(text)
	}
	return strings.Join(quoted, ", ")
}
