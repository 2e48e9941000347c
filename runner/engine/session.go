package engine

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
)

// Session is one connection, for one goroutine at a time. Ending a method's context stops its statement in the engine.
// Errors are an *Error, or the cause of the context's end.
type Session struct {
	*Database
	conn          *sql.Conn
	inTransaction bool
	scriptBegan   began
	// setup runs before the next query of a read-only session.
	setup []script
}

// Close gives the connection back, and rolls back what is open. It does not close the Database.
func (s *Session) Close() error {
	if s.inTransaction {
		_ = s.control(context.Background(), "rollback") // If this fails, the end of the connection does the same.
	}
	return s.conn.Close()
}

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

func (s *Session) exec(ctx context.Context, part script) (affected int64, err error) {
	if !s.lacksSettings() {
		return s.send(ctx, part)
	}
	err = s.Transaction(ctx, func() error {
		affected, err = s.send(ctx, part)
		return err
	})
	if errors.Is(err, ErrInTransaction) {
		return s.send(ctx, part)
	}
	return affected, err
}

func (s *Session) send(ctx context.Context, part script) (int64, error) {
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

// Query runs statements and streams the rows of the last. The session is busy until they are read or closed.
func (s *Session) Query(ctx context.Context, query string) (*Rows, error) {
	parts := split(s.Dialect, query)
	if len(parts) == 0 {
		return nil, &Error{Message: "there is no statement to run", Statement: query, Offset: -1}
	}
	if s.Options.OnlyFiles != nil {
		lower := strings.ToLower(query)
		if at := slices.IndexFunc(s.FileWords, func(word string) bool { return strings.Contains(lower, word) }); at >= 0 {
			return nil, Refusal("this query may open no file, and '" + s.FileWords[at] + "' could")
		}
	}
	if s.Options.ReadOnly {
		return s.queryReadOnly(ctx, parts)
	}
	end := func() {}
	if s.lacksSettings() {
		if err := s.BeginTransaction(ctx); err != nil {
			return nil, err
		}
		end = func() { _ = s.endTransaction(ctx, nil) } // Fetch, which may write, reports a failure to commit.
	}
	last := len(parts) - 1
	if _, err := s.execEach(ctx, parts[:last]); err != nil {
		end()
		return nil, err
	}
	return s.stream(ctx, parts[last], end)
}

// Fetch runs a query and returns its first rows, or all of them when limit is negative.
func (s *Session) Fetch(ctx context.Context, query string, limit int) (columns []Column, rows [][]any, err error) {
	if !s.lacksSettings() {
		return s.fetch(ctx, query, limit)
	}
	err = s.Transaction(ctx, func() error {
		columns, rows, err = s.fetch(ctx, query, limit)
		return err
	})
	if errors.Is(err, ErrInTransaction) {
		return nil, nil, s.ExecAll(ctx, query)
	}
	return columns, rows, err
}

func (s *Session) fetch(ctx context.Context, query string, limit int) ([]Column, [][]any, error) {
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
