package engine

import (
	"context"
	"database/sql"
	"errors"
)

// Session is one connection, for one goroutine at a time. Ending a method's context stops its statement in the engine.
// Errors are an *Error, or the cause of the context's end.
type Session struct {
	*Database
	conn          *sql.Conn
	inTransaction bool
}

// Close gives the connection back. It does not close the Database.
func (s *Session) Close() error { return s.conn.Close() }

// Raw lends the driver's own connection to the package of an engine.
func (s *Session) Raw(use func(conn any) error) error { return s.conn.Raw(use) }

// Exec runs statements, and returns the rows that the last one changed, where the engine tells.
func (s *Session) Exec(ctx context.Context, statements string) (int64, error) {
	if s.Options.ReadOnly {
		return 0, ErrReadOnly
	}
	result, err := s.conn.ExecContext(ctx, statements)
	if err != nil {
		return 0, s.explain(ctx, err, statements)
	}
	affected, _ := result.RowsAffected()
	return affected, nil
}

// ExecAll runs statements in order, up to the first that fails.
func (s *Session) ExecAll(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Transaction runs work and commits, or rolls back when it fails. Inside another transaction it joins that one.
// Without Traits.Transactions it only runs work.
func (s *Session) Transaction(ctx context.Context, work func() error) error {
	if !s.Transactions || s.inTransaction {
		return work()
	}
	if _, err := s.Exec(ctx, "begin"); err != nil {
		return err
	}
	s.inTransaction = true
	defer func() { s.inTransaction = false }()
	err := errors.Join(work(), context.Cause(ctx))
	// The end is never cancelled, so that the caller knows which way it went.
	ctx = context.WithoutCancel(ctx)
	if err == nil {
		_, err = s.Exec(ctx, "commit")
	}
	if err != nil {
		_, _ = s.Exec(ctx, "rollback") // The engine may have rolled back already.
	}
	return err
}

// Query runs statements and streams the rows of the last. The session is busy until they are read or closed.
func (s *Session) Query(ctx context.Context, query string) (*Rows, error) {
	rows, err := s.conn.QueryContext(ctx, query) //nolint:rowserrcheck // Rows.All checks.
	if err != nil {
		return nil, s.explain(ctx, err, query)
	}
	return newRows(ctx, s, query, rows)
}

// Fetch runs a query and returns its first rows, or all of them when limit is negative.
func (s *Session) Fetch(ctx context.Context, query string, limit int) ([]Column, [][]any, error) {
	rows, err := s.Query(ctx, query)
	if err != nil {
		return nil, nil, err
	}
	var fetched [][]any
	for row, err := range rows.All() {
		if err != nil {
			return nil, nil, err
		}
		if len(fetched) == limit {
			break
		}
		fetched = append(fetched, append([]any(nil), row...))
	}
	return rows.Columns, fetched, nil
}

// Value returns the first cell of a query's first row, or nil when there is none.
func (s *Session) Value(ctx context.Context, query string) (any, error) {
	_, rows, err := s.Fetch(ctx, query, 1)
	if len(rows) == 0 || len(rows[0]) == 0 {
		return nil, err
	}
	return rows[0][0], nil
}

// Describe gives the columns of a query without running it in full.
func (s *Session) Describe(ctx context.Context, query string) ([]Column, error) {
	columns, _, err := s.Fetch(ctx, "select * from (\n"+query+"\n) described limit 0", 0)
	return columns, err
}
