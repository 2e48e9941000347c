package engine

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"sync"

	"runnel/analysis/sql/types"
)

// Rows are a query's result. A cell is nil, bool, int64, float64, Number, string, []byte, time.Time in UTC,
// or a []any or data.Map of Plain ones. JSON, an interval, a time of day and an infinite date are strings.
type Rows struct {
	Columns []Column
	// Kinds are the portable kinds of the columns.
	Kinds   []types.Kind
	rows    *sql.Rows
	driver  Driver
	explain func(error) error
	// abandon stops the statement, and end runs once it is over.
	abandon, end func()
}

func (s *Session) stream(ctx context.Context, query script, end func()) (*Rows, error) {
	r := &Rows{driver: s.driver, explain: func(err error) error { return query.locate(s.explain(ctx, err, query.String())) }}
	running, cancel := context.WithCancel(ctx)
	r.abandon, r.end = cancel, sync.OnceFunc(func() { cancel(); end() })
	if s.inTransaction {
		r.abandon = func() {} // A cancelled statement would fail the transaction.
	}
	rows, err := s.conn.QueryContext(running, query.String()+s.QueryComment) //nolint:rowserrcheck // Rows.All checks.
	if err != nil {
		r.end()
		return nil, r.explain(err)
	}
	r.rows = rows
	described, err := rows.ColumnTypes()
	if err != nil {
		r.Close()
		return nil, r.explain(err)
	}
	for _, column := range described {
		r.Columns = append(r.Columns, Column{column.Name(), s.typeName(column)})
	}
	r.Kinds = s.KindsOf(r.Columns)
	return r, nil
}

func (s *Session) typeName(column *sql.ColumnType) string {
	const maxPrecision = 1000
	name := column.DatabaseTypeName()
	if driver, renames := s.driver.(typeNamer); renames {
		name = driver.TypeName(name)
	}
	precision, scale, sized := column.DecimalSize()
	if sized && s.KindOf(name) == types.Decimal && !strings.Contains(name, "(") && precision > 0 && precision <= maxPrecision {
		return fmt.Sprintf("%s(%d,%d)", name, precision, scale)
	}
	return name
}

// All streams the rows once, and closes them.
func (r *Rows) All() RowSource {
	return func(yield func([]any, error) bool) {
		defer r.Close()
		row, cells := make([]any, len(r.Columns)), make([]any, len(r.Columns))
		for i := range row {
			cells[i] = &row[i]
		}
		for r.rows.Next() {
			if err := r.rows.Scan(cells...); err != nil {
				yield(nil, r.explain(err))
				return
			}
			for i, cell := range row {
				row[i] = r.driver.Value(cell, r.Columns[i], r.Kinds[i])
			}
			if !yield(row, nil) {
				return
			}
		}
		if err := r.rows.Err(); err != nil {
			yield(nil, r.explain(err))
		}
	}
}

// Close abandons the rows that were not read.
func (r *Rows) Close() {
	r.abandon()
	_ = r.rows.Close()
	r.end()
}
