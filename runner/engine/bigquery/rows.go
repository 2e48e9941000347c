package bigquery

// Google has no driver for database/sql. This is the least of one: queries, with no parameters or transactions.

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"

	api "google.golang.org/api/bigquery/v2"
)

// connection is its own connector and driver, since it holds nothing of one session's.
type connection struct{ client *client }

func (c connection) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c connection) Open(string) (driver.Conn, error)             { return c, nil }
func (c connection) Driver() driver.Driver                        { return c }
func (connection) Prepare(string) (driver.Stmt, error)            { return nil, errors.ErrUnsupported }
func (connection) Begin() (driver.Tx, error)                      { return nil, errors.ErrUnsupported }
func (connection) Close() error                                   { return nil }

func (c connection) QueryContext(ctx context.Context, query string, _ []driver.NamedValue) (driver.Rows, error) {
	result, err := c.client.query(ctx, query)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// rows are a finished job's result. Each page is fetched when its first row is wanted.
type rows struct {
	ctx    context.Context
	client *client
	job    *api.JobReference
	fields []*api.TableFieldSchema
	page   *api.GetQueryResultsResponse
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.fields))
	for i, field := range r.fields {
		names[i] = field.Name
	}
	return names
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string { return typeOf(r.fields[i]) }

func (r *rows) Close() error { return nil }

func (r *rows) Next(into []driver.Value) (err error) {
	for len(r.page.Rows) == 0 {
		if r.page.PageToken == "" {
			return io.EOF
		}
		if r.page, err = r.client.page(r.ctx, r.job, r.page.PageToken); err != nil {
			return err
		}
	}
	row := r.page.Rows[0]
	if r.page.Rows = r.page.Rows[1:]; len(row.F) != len(r.fields) {
		return errMalformed
	}
	for i, cell := range row.F {
		if into[i], err = valueOf(cell.V, r.fields[i]); err != nil {
			return err
		}
	}
	return nil
}
