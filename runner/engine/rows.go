package engine

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// Rows are a query's result. A cell is nil, bool, int64, float64, Number, string, []byte, time.Time in UTC,
// or a []any or data.Map of those. A time of day is a string.
type Rows struct {
	Columns []Column
	rows    *sql.Rows
	driver  Driver
	explain func(error) error
}

func newRows(ctx context.Context, s *Session, query string, rows *sql.Rows) (*Rows, error) {
	r := &Rows{rows: rows, driver: s.driver, explain: func(err error) error { return s.explain(ctx, err, query) }}
	types, err := rows.ColumnTypes()
	if err != nil {
		_ = r.Close()
		return nil, r.explain(err)
	}
	for _, column := range types {
		r.Columns = append(r.Columns, Column{column.Name(), typeName(column)})
	}
	return r, nil
}

func typeName(column *sql.ColumnType) string {
	const maxPrecision = 1000
	name := column.DatabaseTypeName()
	precision, scale, sized := column.DecimalSize()
	if sized && ClassOf(name) == Decimal && !strings.Contains(name, "(") && precision > 0 && precision <= maxPrecision {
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
				row[i] = r.driver.Value(cell, r.Columns[i])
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
func (r *Rows) Close() error { return r.rows.Close() }
