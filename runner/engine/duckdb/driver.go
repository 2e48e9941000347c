package duckdb

import (
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	godb "github.com/duckdb/duckdb-go/v2"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

var traits = engine.Traits{
	Dialect: duckdb.Dialect, Transactions: true, Merge: true, MergesByName: true, ReadsFiles: true, HoldsFile: true,
	Setup: regexp.MustCompile(`^(attach|detach|load|set|reset|call load_aws_credentials|(create|drop) (or replace )?(temp(orary)? )?secret) `),
	Begin: "begin", BeginReadOnly: "begin transaction read only", BinaryLiteral: "unhex('%s')",
	Types: map[types.Kind]string{
		types.Text: "VARCHAR", types.Bool: "BOOLEAN", types.BigInt: "BIGINT", types.Double: "DOUBLE",
		types.Decimal: "DECIMAL(38,9)", types.Date: "DATE", types.Time: "TIME", types.Timestamp: "TIMESTAMP",
		types.TimestampTZ: "TIMESTAMP WITH TIME ZONE", types.Bytes: "BLOB",
	},
	WritingFunctions: strings.Fields(`checkpoint force_checkpoint enable_logging enable_profiling truncate_duckdb_logs write_log
		query json_execute_serialized_sql postgres_execute mysql_execute sqlite_query dbgen dsdgen start_ui start_ui_server`),
	// Other settings name files to write, or lift a restriction.
	Harmless: regexp.MustCompile(`^create (or replace )?temp(orary)? (macro|function|view|table|type) |^use |` +
		`^set (session |local )?(variable|time ?zone|calendar|schema|search_path|default_(collation|null_order|order)|` +
		`integer_division|ieee_floating_point_ops|old_implicit_casting|regex_match_operator_semantics|error_on_division_by_zero) `),
}

type duck struct {
	engine.Standard
	instance *instance
	// externalRoot is the folder of external models that name no location.
	externalRoot string
}

// matching filters DuckDB's catalog functions, in which names keep the case they were written in.
func matching(r project.Relation, nameColumn string) string {
	filter := fmt.Sprintf(" where lower(database_name) = lower(%s) and lower(schema_name) = lower(%s)", quote(r.Database), quote(r.Schema))
	if r.Identifier != "" {
		filter += fmt.Sprintf(" and lower(%s) = lower(%s)", nameColumn, quote(r.Identifier))
	}
	return filter
}

func (duck) RelationsSQL(r project.Relation) string {
	return "select table_name, 'table' from duckdb_tables()" + matching(r, "table_name") +
		" union all select view_name, 'view' from duckdb_views()" + matching(r, "view_name") + " and not internal"
}

// ColumnsSQL describes the one relation, since duckdb_columns() reads every table of the database.
func (duck) ColumnsSQL(r project.Relation) string {
	return "select column_name, column_type from (describe select * from " + r.SQL(duckdb.Dialect) + ")"
}

func (duck) SchemasSQL(database string) string {
	return "select schema_name from duckdb_schemas() where lower(database_name) = lower(" + quote(database) + ")"
}

// Drop tries a table first and asks nothing, because the catalog functions read every relation of the database.
// An error of the catalog leaves a transaction usable.
func (duck) Drop(ctx context.Context, s *engine.Session, relation project.Relation) error {
	err := s.ExecAll(ctx, "drop table if exists "+s.Name(relation))
	if err != nil && strings.Contains(err.Error(), "is of type View") {
		return s.ExecAll(ctx, "drop view "+s.Name(relation))
	}
	return err
}

func (duck) Classify(_ error, into *engine.Error) {
	var report struct {
		Kind     string `json:"exception_type"`
		Message  string `json:"exception_message"`
		Position string
	}
	_, body, _ := strings.Cut(into.Message, "{")
	if json.NewDecoder(strings.NewReader("{"+body)).Decode(&report) == nil && report.Kind != "" {
		into.Message = report.Kind + " Error: " + report.Message
	}
	if position, err := strconv.Atoi(report.Position); err == nil {
		into.Offset = position
	}
	switch {
	case missingRelation.MatchString(into.Message):
		into.Class = engine.ErrNoRelation
	case strings.Contains(into.Message, "read-only mode"):
		into.Class = engine.ErrReadOnly
	}
}

var missingRelation = regexp.MustCompile(`^(Catalog|Binder) Error: ((Table|View|Schema) with name|Catalog) .* does not exist`)

// flushBytes bounds the rows that the appender holds.
const flushBytes = 8 << 20

// Load appends every cell as text and has INSERT cast it, so that any text that a cast reads is read.
func (duck) Load(ctx context.Context, s *engine.Session, table project.Relation, columns []engine.Column, rows engine.RowSource) (loaded int64, err error) {
	text, err := godb.NewTypeInfo(godb.TYPE_VARCHAR)
	if err != nil {
		return 0, err
	}
	kinds, items := s.KindsOf(columns), make([]string, len(columns))
	for i, kind := range kinds {
		if items[i] = fmt.Sprint("col", i+1); kind == types.Bytes {
			items[i] = "unhex(" + items[i] + ")"
		}
	}
	insert := fmt.Sprintf("insert into %s (%s) select %s from appended_data", s.Name(table), s.ColumnList(columns), strings.Join(items, ", "))
	err = s.Raw(func(raw any) error {
		appender, err := godb.NewQueryAppender(raw.(conn).Conn, insert, "", slices.Repeat([]godb.TypeInfo{text}, len(columns)), nil)
		if err != nil {
			return err
		}
		if loaded, err = appendAll(ctx, appender, kinds, rows); err != nil {
			_ = appender.Clear()
		}
		return cmp.Or(err, appender.Close())
	})
	return loaded, err
}

func appendAll(ctx context.Context, appender *godb.Appender, kinds []types.Kind, rows engine.RowSource) (loaded int64, err error) {
	const cellOverhead = 16
	cells, pending := make([]driver.Value, len(kinds)), 0
	for row, err := range rows {
		if err != nil {
			return loaded, err
		}
		for i, cell := range row {
			text, isText := cell.(string)
			if !isText && cell != nil {
				text = engine.Format(cell, kinds[i])
				cell = text
			}
			cells[i], pending = cell, pending+len(text)+cellOverhead
		}
		if err := appender.AppendRow(cells...); err != nil {
			return loaded, err
		}
		if loaded++; pending > flushBytes {
			if pending, err = 0, cmp.Or(ctx.Err(), appender.FlushWithCancel(ctx)); err != nil {
				return loaded, err
			}
		}
	}
	return loaded, appender.FlushWithCancel(ctx)
}

func (d duck) Lock(context.Context, *engine.Database, project.Relation) (*engine.Lock, error) {
	if !d.instance.building.TryLock() {
		return nil, nil
	}
	return &engine.Lock{Release: func() error { d.instance.building.Unlock(); return nil }}, nil
}

// Vacuum checkpoints, which is when DuckDB reclaims deleted rows and merges small row groups.
func (duck) Vacuum(ctx context.Context, s *engine.Session, table project.Relation, _ engine.VacuumOptions) error {
	return s.ExecAll(ctx, "vacuum analyze "+s.Name(table), "force checkpoint "+quoteName(table.Database))
}
