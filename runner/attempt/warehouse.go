package attempt

import (
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/runner/engine"
	"runnel/runner/standin"
)

// warehouse answers a template's questions from a session.
type warehouse struct {
	session  *engine.Session
	moved    map[project.Relation]project.Relation
	standIns standin.Set
	queried  bool
	// failed is the last error of a query.
	failed error
}

func (h *warehouse) substitute(entry *render.Entry, written string, standIn func(*render.Entry, string) string) string {
	stored := h.session.Stored(entry.Relation)
	if to, isMoved := h.moved[stored]; isMoved {
		return h.session.Name(to)
	}
	if standIn != nil {
		if query := standIn(entry, written); query != "" {
			return h.standIns.Write(query, h.session.Dialect.QuoteIdent(stored.Identifier))
		}
	}
	return written
}

func (h *warehouse) current(relation project.Relation) project.Relation {
	if to, isMoved := h.moved[h.session.Stored(relation)]; isMoved {
		return to
	}
	return relation
}

// Query is part of render.Warehouse.
func (h *warehouse) Query(ctx context.Context, statements string) ([]render.Column, [][]any, error) {
	statements, err := withoutTransactions(h.standIns.Fit(statements), h.session)
	if err != nil || statements == "" {
		return nil, nil, err
	}
	h.queried = true
	columns, rows, err := h.session.Fetch(ctx, statements, -1)
	if err != nil {
		h.failed = err
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = templateValue(cell)
		}
	}
	return templateColumns(columns), rows, err
}

// Kind is part of render.Warehouse.
func (h *warehouse) Kind(ctx context.Context, relation project.Relation) (string, error) {
	kind, err := h.session.Kind(ctx, h.current(relation))
	return string(kind), err
}

// Columns is part of render.Warehouse.
func (h *warehouse) Columns(ctx context.Context, relation project.Relation) ([]render.Column, error) {
	columns, err := h.session.Columns(ctx, h.current(relation))
	return templateColumns(columns), err
}

func templateColumns(columns []engine.Column) []render.Column {
	converted := make([]render.Column, len(columns))
	for i, column := range columns {
		converted[i] = render.Column(column)
	}
	return converted
}

// templateValue keeps a number that a float would round as its digits, so that it is written back unchanged.
func templateValue(cell any) any {
	switch cell := cell.(type) {
	case engine.Number:
		if whole, err := cell.Int64(); err == nil {
			return whole
		}
		if number, err := cell.Float64(); err == nil && strings.Contains(string(cell), ".") {
			if exact, err := decimal.NewFromString(string(cell)); err == nil && exact.Equal(decimal.NewFromFloat(number)) {
				return number
			}
		}
		return string(cell)
	case []byte:
		return string(cell)
	}
	return cell
}

// withoutTransactions blanks the statements that begin or commit a transaction, which templates write for dbt's sake
// and which would end ours half-way. It returns "" when nothing else is left.
// It refuses a rollback: with its BEGIN gone, that would undo nothing, or else our own work.
func withoutTransactions(statements string, session *engine.Session) (string, error) {
	kept, others := []byte(statements), false
	for _, span := range syntax.Split(statements, session.Dialect.Grammar) {
		words := strings.Fields(strings.ToLower(span.In(statements)))
		if (words[0] == "rollback" || words[0] == "abort") && !slices.Contains(words, "to") {
			return "", engine.Refusal("a hook or a template can't run ROLLBACK, because Runnel begins and ends the transactions")
		}
		if len(words) > 2 || !slices.Contains([]string{"begin", "commit", "end", "start"}, words[0]) {
			others = true
			continue
		}
		end := len(statements)
		if semicolon := strings.IndexByte(statements[span.End:], ';'); semicolon >= 0 {
			end = int(span.End) + semicolon + 1
		}
		copy(kept[span.Start:], strings.Repeat(" ", end-int(span.Start)))
	}
	if !others {
		return "", nil
	}
	return string(kept), nil
}
