package duckdb

import (
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	godb "github.com/duckdb/duckdb-go/v2"
	"github.com/shopspring/decimal"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

var traits = engine.Traits{
	Dialect: duckdb.Dialect, Transactions: true, Merge: true, ReadsFiles: true,
	Begin: "begin", BeginReadOnly: "begin transaction read only", BinaryLiteral: "unhex('%s')",
	Types: map[types.Kind]string{
		types.Text: "VARCHAR", types.Bool: "BOOLEAN", types.BigInt: "BIGINT", types.Double: "DOUBLE",
		types.Decimal: "DECIMAL(38,9)", types.Date: "DATE", types.Time: "TIME", types.Timestamp: "TIMESTAMP",
		types.TimestampTZ: "TIMESTAMP WITH TIME ZONE", types.Bytes: "BLOB",
	},
	WritingFunctions: strings.Fields(`checkpoint force_checkpoint enable_logging enable_profiling truncate_duckdb_logs write_log
		query json_execute_serialized_sql postgres_execute mysql_execute sqlite_query dbgen dsdgen start_ui start_ui_server`),
}

type duck struct {
	engine.Standard
	instance *instance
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

func (d duck) Value(cell any, column engine.Column, kind types.Kind) any {
	switch value := cell.(type) {
	case nil, bool, int64, float64, string:
		return cell
	case int8, int16, int32:
		return reflect.ValueOf(value).Int()
	case uint8, uint16, uint32:
		return int64(reflect.ValueOf(value).Uint())
	case uint64:
		return wholeNumber(new(big.Int).SetUint64(value))
	case *big.Int:
		return wholeNumber(value)
	case float32:
		return engine.Widen(value)
	case godb.Decimal:
		return engine.Number(decimal.NewFromBigInt(value.Value, -int32(value.Scale)).StringFixed(int32(value.Scale)))
	case godb.Interval:
		return fmt.Sprintf("%d months %d days %s seconds", value.Months, value.Days, decimal.New(value.Micros, -6))
	case []byte:
		if column.Type == "UUID" {
			return (*godb.UUID)(value).String()
		}
		return value
	case godb.Union:
		return d.Value(value.Value, engine.Column{}, types.Other)
	case godb.Bit:
		return value.String()
	}
	return d.nested(cell, column, kind)
}

func (d duck) nested(cell any, column engine.Column, kind types.Kind) any {
	fields := data.Map{}
	switch value := cell.(type) {
	case []any:
		element := engine.Column{Type: strings.TrimSuffix(column.Type, "[]")}
		for i, item := range value {
			value[i] = d.Value(item, element, traits.KindOf(element.Type))
		}
		return value
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, data.Entry{Key: key, Value: d.Value(value[key], engine.Column{}, types.Other)})
		}
	case godb.OrderedMap:
		values := value.Values()
		for i, key := range value.Keys() {
			fields = append(fields, data.Entry{Key: fmt.Sprint(key), Value: d.Value(values[i], engine.Column{}, types.Other)})
		}
	default:
		return d.Standard.Value(cell, column, kind)
	}
	return fields
}

func wholeNumber(n *big.Int) any {
	if n.IsInt64() {
		return n.Int64()
	}
	return engine.Number(n.String())
}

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
	err = s.Raw(func(conn any) error {
		appender, err := godb.NewQueryAppender(conn.(driver.Conn), insert, "", slices.Repeat([]godb.TypeInfo{text}, len(columns)), nil)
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

func (d duck) Lock(context.Context, *engine.Database, project.Relation) (func() error, error) {
	if !d.instance.building.TryLock() {
		return nil, nil
	}
	return func() error { d.instance.building.Unlock(); return nil }, nil
}

// Vacuum checkpoints, which is when DuckDB reclaims deleted rows and merges small row groups.
func (duck) Vacuum(ctx context.Context, s *engine.Session, table project.Relation, _ engine.VacuumOptions) error {
	return s.ExecAll(ctx, "vacuum analyze "+s.Name(table), "force checkpoint "+quoteName(table.Database))
}
