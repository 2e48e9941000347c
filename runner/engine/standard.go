package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
)

// Standard is the part of a Driver that plain SQL covers. Engines embed it, and replace what they do otherwise.
type Standard struct{}

// CreateSchema implements Driver.
func (Standard) CreateSchema(ctx context.Context, s *Session, schema project.Relation) error {
	return s.ExecAll(ctx, "create schema if not exists "+schema.SQL(s.Dialect))
}

// DropSchema implements Driver.
func (Standard) DropSchema(ctx context.Context, s *Session, schema project.Relation) error {
	return s.ExecAll(ctx, "drop schema "+schema.SQL(s.Dialect))
}

// Drop implements Driver.
func (Standard) Drop(ctx context.Context, s *Session, relation project.Relation) error {
	kind, err := s.Kind(ctx, relation)
	if kind == Missing {
		return err
	}
	return s.ExecAll(ctx, fmt.Sprintf("drop %s %s", kind, s.Name(relation)))
}

// Publish implements Driver for an engine whose views find their tables by name.
func (Standard) Publish(ctx context.Context, s *Session, staged, destination project.Relation, _ Layout) error {
	if err := s.Drop(ctx, destination); err != nil {
		return err
	}
	return s.Rename(ctx, Table, staged, destination)
}

// ReplaceView implements Driver for an engine whose views find their tables by name.
func (Standard) ReplaceView(ctx context.Context, s *Session, view project.Relation, query string, _ Layout) error {
	if err := s.Drop(ctx, view); err != nil {
		return err
	}
	_, err := s.ExecQuery(ctx, "create view "+s.Name(view)+" as", query)
	return err
}

// CreateTableSQL implements Driver.
func (Standard) CreateTableSQL(name string, _ Layout) string { return "create table " + name }

// Alter implements Driver.
func (Standard) Alter(ctx context.Context, s *Session, table project.Relation, change Alteration, write func() error) error {
	if err := s.AlterColumns(ctx, table, change); err != nil {
		return err
	}
	return write()
}

// Refill implements Driver.
func (Standard) Refill(ctx context.Context, s *Session, table project.Relation, write func() error) error {
	if err := s.ExecAll(ctx, "delete from "+s.Name(table)); err != nil {
		return err
	}
	return write()
}

// CommentsSQL implements Driver for an engine with no comments.
func (Standard) CommentsSQL(project.Relation) string { return "" }

// GrantsSQL implements Driver for an engine with no users.
func (Standard) GrantsSQL(project.Relation) string { return "" }

// Grantee implements Driver.
func (Standard) Grantee(written string) string { return written }

// IndexSQL implements Driver for an engine whose dbt adapter makes no indexes.
func (Standard) IndexSQL(project.Relation, Index) string { return "" }

// Unpack implements Driver for an engine whose lists are lists already, and whose JSON stays text.
func (Standard) Unpack(cell any, _ Column) any { return cell }

// Value implements Driver for the cells of database/sql.
func (Standard) Value(cell any, column Column, kind types.Kind) any {
	switch value := cell.(type) {
	case string:
		if kind == types.Decimal && strings.Trim(value, "-.0123456789") == "" {
			return Number(value)
		}
	case []byte:
		if kind != types.Bytes {
			return string(value)
		}
	case time.Time:
		if kind == types.Other && strings.EqualFold(column.Type, "time with time zone") {
			kind = types.TimeTZ
		}
		return TimeValue(value, kind)
	case float64:
		if column.Type == "FLOAT4" {
			return Widen(float32(value))
		}
	}
	return cell
}

// TimeValue is the cell of a moment: a time of day as text, and any other in UTC.
func TimeValue(at time.Time, kind types.Kind) any {
	switch kind {
	case types.Time:
		return at.Format(exactLayouts[kind])
	case types.TimeTZ:
		return at.Format(exactLayouts[types.Time] + "-07:00")
	}
	return at.UTC()
}

// Widen gives the float64 with the same digits, so that 0.1 stays 0.1.
func Widen(single float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(single), 'g', -1, 32), 64)
	return wide
}

// RefuseKeys fails when a profile sets one of the keys, which the engine would otherwise ignore in silence.
func RefuseKeys(target project.Target, keys ...string) error {
	for _, entry := range target.Connection {
		if !isUnset(entry.Value) && slices.Contains(keys, entry.Key) {
			return fmt.Errorf("Runnel does not support '%s' in a %s profile", entry.Key, target.Adapter) //nolint:staticcheck // A name.
		}
	}
	return nil
}

func isUnset(value any) bool {
	if list, isList := value.([]any); isList {
		return len(list) == 0
	}
	return value == nil || value == false || value == ""
}

// OffsetOf turns a position in characters, from 0, into one in bytes.
func OffsetOf(statement string, characters int) int {
	for offset := range statement {
		if characters == 0 {
			return offset
		}
		characters--
	}
	return len(statement)
}

// OffsetAt turns a line, from 1, and a position in its characters, from 0, into a byte of a statement, or -1.
func OffsetAt(statement string, line, characters int) int {
	lines := strings.SplitAfter(statement, "\n")
	if line < 1 || line > len(lines) {
		return -1
	}
	return len(strings.Join(lines[:line-1], "")) + OffsetOf(lines[line-1], characters)
}
