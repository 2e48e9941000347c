// Package preview shows the rows of a query. It can only read.
package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/deferral"
	"runnel/runner/engine"
	"runnel/runner/handoff"
	"runnel/runner/outcome"
)

// DefaultRows is how many rows a preview has unless it is told.
const DefaultRows = 100

// Request says which rows to show.
type Request struct {
	// Node is a model, test or analysis whose query is run, or a seed or source whose table is read.
	Node *snapshot.Node
	// Inline is a query that may use refs, for when Node is nil.
	Inline string
	// CTE, if set, is the one part of the query to show.
	CTE string
	// Built runs a test against the tables that are built, and not against the SQL that its models have now.
	Built bool
	// Limit is DefaultRows when zero, and no limit when negative.
	Limit int
	// Defer, if set, is the target that has what is not built.
	Defer *deferral.Baseline
}

// Table is the rows of a query. Cells are nil, booleans, numbers, strings, or lists and maps of those.
type Table struct {
	Columns []string `json:"columns"`
	Types   []string `json:"-"`
	Rows    [][]any  `json:"rows"`
	// Truncated says that the query has more rows.
	Truncated bool `json:"-"`
	// Notice is something that the user should be told.
	Notice string `json:"-"`
}

// Show runs a query of the project. It can only read, and that goes for the template's own queries too.
func Show(ctx context.Context, s *snapshot.Snapshot, open engine.Opener, request Request) (*Table, error) {
	invocation, err := attempt.NewInvocation(ctx, s, "show", false)
	if err != nil {
		return nil, err
	}
	invocation.Baseline = request.Defer
	s, request.Limit = invocation.Snapshot, cmp.Or(request.Limit, DefaultRows)
	node := request.Node
	if node == nil {
		node = compile.Inline(s, request.Inline)
	} else {
		node = cmp.Or(s.Node(node.ID), node)
	}
	if err := attempt.CheckCompiles(s, node); err != nil {
		return nil, err
	}
	table, err := read(ctx, invocation, open, func(session *engine.Session) (*Table, error) {
		a := invocation.Attempt(session, node)
		table, err := rowsOf(ctx, a, request)
		if errors.Is(err, engine.ErrNoRelation) && !hasQuery(node) {
			return nil, outcome.MissingFailure(node, []*snapshot.Node{node})
		} else if err != nil && ctx.Err() == nil {
			return nil, a.Explain(ctx, err)
		}
		return table, err
	})
	if errors.Is(err, engine.ErrNoDriver) {
		return leaveToDbt(ctx, s, node, request, err)
	}
	return table, err
}

// Query runs plain SQL, which can only read. The limit is as in Request.
func Query(ctx context.Context, s *snapshot.Snapshot, open engine.Opener, query string, limit int, deferTo *deferral.Baseline) (*Table, error) {
	invocation, err := attempt.NewInvocation(ctx, s, "show", false)
	if err != nil {
		return nil, err
	}
	limit, invocation.Baseline = cmp.Or(limit, DefaultRows), deferTo
	table, err := read(ctx, invocation, open, func(session *engine.Session) (*Table, error) {
		return fetch(ctx, session, invocation.Deferred.Redirect(session.Database, query), limit)
	})
	if errors.Is(err, engine.ErrNoDriver) {
		request := Request{Inline: handoff.Verbatim(query), Limit: limit, Defer: deferTo}
		return leaveToDbt(ctx, s, compile.Inline(s, request.Inline), request, err)
	}
	return table, err
}

func read(ctx context.Context, invocation *attempt.Invocation, open engine.Opener, use func(*engine.Session) (*Table, error)) (table *Table, err error) {
	if open, err = Measured(invocation.Snapshot, open); err != nil {
		return nil, err
	}
	if err := invocation.Connect(ctx, open, true); err != nil {
		return nil, err
	}
	defer invocation.DB.Close()
	err = invocation.WithSession(ctx, func(session *engine.Session) (err error) {
		if err = invocation.Defer(ctx, session, nil); err == nil {
			table, err = use(session)
		}
		return err
	})
	return table, err
}

func hasQuery(node *snapshot.Node) bool {
	return node.Kind != project.Seed && node.Kind != project.Source && !node.Python
}

func rowsOf(ctx context.Context, a *attempt.Attempt, request Request) (*Table, error) {
	if a.Node.Kind == project.Test && !request.Built && request.CTE == "" {
		return failingRows(ctx, a, request.Limit)
	}
	query, err := previewSQL(ctx, a, request.CTE)
	if err != nil {
		return nil, err
	}
	return fetchUnderHeader(ctx, a, query, request.Limit)
}

func previewSQL(ctx context.Context, a *attempt.Attempt, cte string) (string, error) {
	if !hasQuery(a.Node) {
		from, err := a.RelationSQL(ctx, a.Node)
		return "select * from " + from + " previewed", err
	}
	query, err := a.Query(ctx, attempt.Rendering{Variables: cursorsql.Unbounded(a.DB, a.Node.Config())})
	if err != nil || cte == "" {
		return query, err
	}
	part, err := selectCTE(a.Node, query, cte, a.DB.Dialect)
	if err == nil {
		a.SentInPart(part[:strings.LastIndex(part, "\nselect * from ")])
	}
	return part, err
}

// selectCTE cuts a query off after one of its outermost CTEs, and selects from that.
func selectCTE(node *snapshot.Node, query, name string, d *dialect.Dialect) (string, error) {
	var names []string
	if tree := syntax.Parse(query, d.Grammar); tree.Query != nil {
		for _, cte := range tree.Query.With {
			if strings.EqualFold(cte.Name.Name, name) {
				return query[:cte.Span.End] + "\nselect * from " + cte.Name.Span.In(query), nil
			}
			names = append(names, cte.Name.Name)
		}
	}
	return "", outcome.FailAt(node, diag.UnknownTable, "'%s' has no CTE called '%s' in its outermost WITH, which has: %s",
		node.DisplayName(), name, cmp.Or(strings.Join(names, ", "), "none"))
}

// fetchUnderHeader runs a query after as much of the node's sql_header as only sets up the session.
func fetchUnderHeader(ctx context.Context, a *attempt.Attempt, query string, limit int) (*Table, error) {
	source, err := underHeader(ctx, a, query)
	if err != nil {
		return nil, err
	}
	table, err := fetch(ctx, source.Session(), source.SQL, limit)
	if err == nil {
		table.Notice = source.Notice
	}
	return table, err
}

// fetch asks for one row more than the limit, to learn whether there are more.
func fetch(ctx context.Context, session *engine.Session, query string, limit int) (*Table, error) {
	wanted := -1
	if limit >= 0 {
		wanted = min(limit, math.MaxInt32) + 1
		// A LIMIT of the query's own keeps its order, which one around a subquery need not.
		if tree := syntax.Parse(query, session.Dialect.Grammar); takesLimit(query, tree, session.Dialect) {
			query = fmt.Sprintf("%s\nlimit %d", query[:tree.Query.Span.End], wanted)
		}
	}
	columns, rows, err := session.Fetch(ctx, query, wanted)
	if err != nil {
		return nil, err
	}
	table := &Table{Columns: []string{}, Rows: append([][]any{}, rows...), Truncated: len(rows) == wanted}
	if table.Truncated {
		table.Rows = rows[:limit]
	}
	for i, column := range columns {
		table.Columns, table.Types = append(table.Columns, column.Name), append(table.Types, column.Type)
		for _, row := range table.Rows {
			row[i] = engine.Plain(row[i], session.KindOf(column.Type))
		}
	}
	return table, nil
}

// takesLimit reports whether a LIMIT may follow a query.
func takesLimit(query string, tree *syntax.Tree, d *dialect.Dialect) bool {
	parsed := tree.Query
	if parsed == nil || tree.NotQuery || len(tree.Errors) > 0 {
		return false
	}
	switch body := parsed.Body.(type) {
	case *syntax.SetOp:
	case *syntax.Select:
		if body.Top != nil {
			return false
		}
	default:
		return false
	}
	return len(parsed.Limits) == 0 && len(parsed.Pipes) == 0 && len(syntax.Split(query, d.Grammar)) == 1
}
