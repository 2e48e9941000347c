package trino

import (
	"context"
	"fmt"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

func (cluster) ChecksumSQL(columns string) string { return "checksum(row(" + columns + "))" }

func (cluster) IgnoresInnerOrder() {}

func (cluster) CreateSchemaAt(ctx context.Context, s *engine.Session, schema project.Relation, location string) error {
	return s.ExecAll(ctx, fmt.Sprintf("create schema if not exists %s with (location = %s)", s.Name(schema), s.Literal(location)))
}
