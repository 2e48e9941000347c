package engine

import (
	"cmp"
	"context"
	"database/sql"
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
		_, _, err := s.Fetch(ctx, statements, 0)
		return 0, err
	}
	if !s.OneStatement {
		return s.exec(ctx, script{statements, 0, len(statements)})
	}
	return s.execEach(ctx, split(s.Dialect, statements))
}

func (s *Session) execEach(ctx context.Context, parts []script) (affected int64, err error) {
	for _, part := range parts {
		if affected, err = s.exec(ctx, part); err != nil {
			break
		}
	}
	return affected, err
}

func (s *Session) exec(ctx context.Context, part script) (int64, error) {
	result, err := s.conn.ExecContext(ctx, part.String())
	if err != nil {
		return 0, part.locate(s.explain(ctx, err, part.String()))
	}
	affected, _ := result.RowsAffected()
	return affected, nil
}

// ExecQuery runs a statement that ends in a query, such as INSERT. An error's offset is in the query.
func (s *Session) ExecQuery(ctx context.Context, head, query string) (int64, error) {
	affected, err := s.Exec(ctx, head+"\n"+query)
	return affected, relocate(err, query, -len(head)-1)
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
	if !s.Transactions || s.inTransaction || s.Options.ReadOnly {
		return work()
	}
	if _, err := s.Exec(context.WithoutCancel(ctx), s.Begin); err != nil {
		return err
	}
	s.inTransaction = true
	defer func() { s.inTransaction = false }()
	err := cmp.Or(work(), context.Cause(ctx))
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
	parts := split(s.Dialect, query)
	if len(parts) == 0 {
		return nil, &Error{Message: "there is no statement to run", Statement: query, Offset: -1}
	}
	last := parts[len(parts)-1]
	if !s.Options.ReadOnly {
		if _, err := s.execEach(ctx, parts[:len(parts)-1]); err != nil {
			return nil, err
		}
		return s.stream(ctx, last, func() {})
	}
	if len(parts) > 1 || !s.onlyReads(last.String()) {
		return nil, &Error{Message: ErrReadOnly.Error(), Statement: query, Offset: parts[0].start, Class: ErrReadOnly}
	}
	end, err := s.beginReadOnly(context.WithoutCancel(ctx))
	if err != nil {
		return nil, s.explain(ctx, err, "")
	}
	return s.stream(ctx, last, end)
}

func (s *Session) beginReadOnly(ctx context.Context) (end func(), err error) {
	if s.BeginReadOnly != "" {
		_, err := s.conn.ExecContext(ctx, s.BeginReadOnly)
		return func() { _, _ = s.conn.ExecContext(ctx, "rollback") }, err
	}
	tx, err := s.conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	return func() { _ = tx.Rollback() }, err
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
	const head = "select * from "
	columns, _, err := s.Fetch(ctx, head+Subquery(s.Dialect, query)+" described limit 0", 0)
	return columns, relocate(err, query, -len(head+subqueryStart))
}
