// Package bigquery reads BigQuery through its REST API, configured like dbt-bigquery.
package bigquery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	api "google.golang.org/api/bigquery/v2"
	"google.golang.org/api/googleapi"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

var quoteName = bigquery.Dialect.QuoteIdent

var traits = engine.Traits{
	Dialect: bigquery.Dialect, LacksReadOnlyMode: true, SomeTypesLackEquality: true, BinaryLiteral: "from_hex('%s')", MD5: "to_hex(md5(%s))",
	ConnectionSettings: []string{"reservation", "job_execution_timeout_seconds"},
	Types: map[types.Kind]string{
		types.Text: "string", types.Bool: "bool", types.BigInt: "int64", types.Double: "float64",
		types.Decimal: "bignumeric", types.Date: "date", types.Time: "time",
		types.Timestamp: "datetime", types.TimestampTZ: "timestamp", types.Bytes: "bytes",
	},
}

type warehouse struct {
	engine.NeverWrites
	client *client
}

func informationSchema(dataset project.Relation, view string) string {
	return quoteName(dataset.Database) + "." + quoteName(dataset.Schema) + ".INFORMATION_SCHEMA." + view
}

// RelationsSQL is asked only for a whole dataset, since the driver inspects tables itself.
func (warehouse) RelationsSQL(dataset project.Relation) string {
	return "select table_name, case table_type when 'VIEW' then 'view' when 'MATERIALIZED VIEW' then 'materialized view' else 'table' end from " +
		informationSchema(dataset, "TABLES")
}

// ColumnsSQL is not asked, since the driver inspects tables itself.
func (warehouse) ColumnsSQL(project.Relation) string { return "" }

func (warehouse) SchemasSQL(database string) string {
	return "select schema_name from " + quoteName(database) + ".INFORMATION_SCHEMA.SCHEMATA"
}

func (w warehouse) table(ctx context.Context, r project.Relation) (*api.Table, error) {
	return send(ctx, w.client, w.client.service.Tables.Get(r.Database, r.Schema, r.Identifier).Context(ctx).Do)
}

var kinds = map[string]engine.Kind{"VIEW": engine.View, "MATERIALIZED_VIEW": engine.MaterializedView}

// Inspect asks the API, which unlike the information schema costs nothing.
func (w warehouse) Inspect(ctx context.Context, s *engine.Session, relation project.Relation) (engine.Kind, []engine.Column, error) {
	if isWildcard(relation.Identifier) {
		columns, err := wildcardColumns(ctx, s, relation)
		if len(columns) == 0 {
			return engine.Missing, nil, err
		}
		return engine.Table, columns, nil
	}
	table, err := w.table(ctx, relation)
	if hasReason(err, "notFound") {
		return engine.Missing, nil, nil
	} else if err != nil {
		return engine.Missing, nil, err
	}
	var columns []engine.Column
	if table.Schema != nil {
		for _, field := range table.Schema.Fields {
			columns = append(columns, engine.Column{Name: field.Name, Type: typeOf(field)})
		}
	}
	return cmp.Or(kinds[table.Type], engine.Table), columns, nil
}

// isWildcard reports whether a name stands for all the tables that start alike, as events_* does.
func isWildcard(table string) bool { return strings.HasSuffix(table, "*") }

// wildcardColumns lets the server choose the table whose columns count. With no rows, the query costs nothing.
func wildcardColumns(ctx context.Context, s *engine.Session, tables project.Relation) ([]engine.Column, error) {
	columns, _, err := s.Fetch(ctx, "select * from "+s.Name(tables)+" where false limit 0", 0)
	if errors.Is(err, engine.ErrNoRelation) {
		return nil, nil
	}
	return columns, err
}

func (warehouse) ColumnsOfTables(ctx context.Context, s *engine.Session, dataset project.Relation, tables []string) (map[string][]engine.Column, error) {
	// The hidden columns are those that a * leaves out, such as _PARTITIONTIME. A type has the NOT NULL of its fields.
	found, err := s.FetchColumns(ctx, fmt.Sprintf(
		"select table_name, column_name, data_type from %s where is_hidden = 'NO' and table_name in (%s) order by table_name, ordinal_position",
		informationSchema(dataset, "COLUMNS"), s.StringList(tables),
	), func(cells []string) string { return strings.ReplaceAll(cells[0], " NOT NULL", "") })
	// A dataset in another location than the profile's is "not found" too, though the API can describe its tables.
	if errors.Is(err, engine.ErrNoRelation) {
		return nil, errors.ErrUnsupported
	}
	for _, table := range tables {
		if dataset.Identifier = table; err == nil && isWildcard(table) {
			found[table], err = wildcardColumns(ctx, s, dataset)
		}
	}
	return found, err
}

func (w warehouse) LastChanged(ctx context.Context, _ *engine.Session, relation project.Relation) (time.Time, error) {
	if isWildcard(relation.Identifier) {
		return time.Time{}, errors.New("the tables of a wildcard have no one time of change; give the source a loaded_at_field")
	}
	table, err := w.table(ctx, relation)
	if err != nil {
		return time.Time{}, err
	}
	return time.UnixMilli(int64(table.LastModifiedTime)).UTC(), nil //nolint:gosec // Milliseconds fit.
}

var position = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` at \[(\d+):(\d+)\]`) })

func (w warehouse) Classify(cause error, into *engine.Error) {
	if refusal, answered := errors.AsType[*googleapi.Error](cause); answered && refusal.Message != "" {
		into.Message = refusal.Message
	}
	switch {
	case !w.client.reached.Load():
		into.Message, into.Class = "Runnel could not connect to BigQuery: "+into.Message, engine.ErrLeftToDbt
	case hasReason(cause, "notFound"), strings.Contains(into.Message, "does not match any table"):
		into.Class = engine.ErrNoRelation
	}
	if at := position().FindStringSubmatch(into.Message); at != nil {
		line, _ := strconv.Atoi(at[1])
		column, _ := strconv.Atoi(at[2])
		into.Offset = offsetOf(into.Statement, line, column)
	}
}

// offsetOf finds a line and a column, both from 1, where a tab leads to the next multiple of eight.
func offsetOf(statement string, line, column int) int {
	const tabWidth = 8
	start, width := engine.OffsetAt(statement, line, 0), 0
	if start < 0 {
		return -1
	}
	for i, character := range statement[start:] {
		if width >= column-1 || character == '\n' {
			return start + i
		}
		if width++; character == '\t' {
			width += (tabWidth - width%tabWidth) % tabWidth
		}
	}
	return len(statement)
}
