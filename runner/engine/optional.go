package engine

import (
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
)

// A Driver implements these where its engine has the feature, or the quirk.
type (
	// checksummer writes an aggregate over a list of columns, whose value does not depend on the order of the rows.
	checksummer interface{ ChecksumSQL(columns string) string }
	// schemaPlacer creates a schema whose tables are kept at a location.
	schemaPlacer interface {
		CreateSchemaAt(ctx context.Context, s *Session, schema project.Relation, location string) error
	}
	// typeNamer gives the SQL name of a type that the protocol calls something else.
	typeNamer interface{ TypeName(reported string) string }
	// innerOrderIgnorer marks an engine that drops the ORDER BY of a subquery.
	innerOrderIgnorer interface{ IgnoresInnerOrder() }
)

// Checksum sums up a query's columns and rows, in whatever order those come.
func (s *Session) Checksum(ctx context.Context, query string) (string, error) {
	columns, err := s.Describe(ctx, query)
	if err != nil {
		return "", err
	}
	if driver, canSum := s.driver.(checksummer); canSum {
		sum, err := s.Value(ctx, fmt.Sprintf("select %s from %s summed", driver.ChecksumSQL(s.ColumnList(columns)), Subquery(s.Dialect, query)))
		return fmt.Sprint(columns, Format(sum, types.Other)), err
	}
	rows, err := s.Query(ctx, query)
	if err != nil {
		return "", err
	}
	var sum uint64
	var written []byte
	for row, err := range rows.All() {
		if err != nil {
			return "", err
		}
		written = fmt.Appendf(written[:0], "%#v", row)
		sum += xxh3.Hash(written)
	}
	return fmt.Sprint(columns, sum), nil
}

// PlacesSchemas reports whether CreateSchemaAt takes a location.
func (d *Database) PlacesSchemas() bool {
	_, places := d.driver.(schemaPlacer)
	return places
}

// CreateSchemaAt is CreateSchema with a place for its tables' files, where the engine has that and one is given.
func (s *Session) CreateSchemaAt(ctx context.Context, schema project.Relation, location string) error {
	if driver, places := s.driver.(schemaPlacer); places && location != "" {
		return driver.CreateSchemaAt(ctx, s, schema, location)
	}
	return s.CreateSchema(ctx, schema)
}

// IgnoresInnerOrder reports whether the rows of a subquery may come in another order than its ORDER BY gives.
func (d *Database) IgnoresInnerOrder() bool {
	_, ignores := d.driver.(innerOrderIgnorer)
	return ignores
}
