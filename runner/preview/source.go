package preview

import (
	"cmp"
	"context"
	"strings"

	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/deferral"
	"runnel/runner/engine"
)

// Source is a node's query in a session that can only read, for those who put it inside queries of their own.
type Source struct {
	*attempt.Attempt
	// SQL is the query, as a build from nothing would run it.
	SQL string
	// header is the node's sql_header, which each query needs again.
	header string
	used   bool
	// Notice says what part of the header is left out, if any.
	Notice string
}

// WithSource connects, and lends a node's query. An error of the engine's is led back to the node's file.
func WithSource(ctx context.Context, s *snapshot.Snapshot, open engine.Opener, node *snapshot.Node, deferTo *deferral.Baseline, use func(*Source) error) error {
	invocation, err := attempt.NewInvocation(ctx, s, "show", false)
	if err != nil {
		return err
	}
	invocation.Baseline, node = deferTo, cmp.Or(invocation.Snapshot.Node(node.ID), node)
	if err := attempt.CheckCompiles(invocation.Snapshot, node); err != nil {
		return err
	}
	_, err = read(ctx, invocation, open, func(session *engine.Session) (*Table, error) {
		a := invocation.Attempt(session, node)
		query, err := previewSQL(ctx, a, "")
		var source *Source
		if err == nil {
			source, err = underHeader(ctx, a, query)
		}
		if err == nil {
			err = use(source)
		}
		if err != nil && ctx.Err() == nil {
			return nil, a.Explain(ctx, err)
		}
		return nil, err
	})
	return err
}

// underHeader renders the node's sql_header. A WITH clause at its end is the start of the query.
func underHeader(ctx context.Context, a *attempt.Attempt, query string) (*Source, error) {
	source := &Source{Attempt: a, SQL: query}
	if a.Settings.Header == "" {
		return source, nil
	}
	if a.DB.DbtWrites {
		return nil, engine.LeaveToDbt("'%s' has a sql_header", a.Node.DisplayName())
	}
	header, err := a.Render(ctx, attempt.Rendering{Template: attempt.Setting(a.Node, "sql_header", a.Settings.Header)})
	if err != nil {
		return nil, err
	}
	with, skipped := a.Session.ReadUnder(header)
	if source.SQL, source.header = with+query, header; len(skipped) > 0 {
		source.Notice = "A preview only reads, so it left out this part of sql_header: " + strings.Join(skipped, "; ")
	}
	return source, nil
}

// Session gives the session, ready for one query that holds SQL.
func (s *Source) Session() *engine.Session {
	// Rendering the header set up the first query.
	if s.used && s.header != "" {
		s.Attempt.Session.ReadUnder(s.header)
	}
	s.used = true
	return s.Attempt.Session
}
