package attempt

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
	"runnel/runner/deferral"
	"runnel/runner/engine"
	"runnel/runner/standin"
)

// warehouse answers a template's questions from a session.
type warehouse struct {
	session  *engine.Session
	deferred *deferral.Deferred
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

func (h *warehouse) withNoRows(written, identifier string) string {
	return h.standIns.Write("select * from "+written+" where 1 = 0 limit 0", h.session.Dialect.QuoteIdent(identifier))
}

func (h *warehouse) current(relation project.Relation) project.Relation {
	if to, isMoved := h.moved[h.session.Stored(relation)]; isMoved {
		return to
	}
	return relation
}

// Query is part of render.Warehouse.
func (h *warehouse) Query(ctx context.Context, statements string) ([]render.Column, [][]any, error) {
	if err := h.deferred.CheckOnlyReads(h.session.Database, statements); err != nil {
		return nil, nil, err
	}
	h.queried = true
	columns, rows, err := h.session.FetchScript(ctx, h.standIns.Fit(statements))
	if err != nil {
		h.failed = err
	}
	for _, row := range rows {
		for i, cell := range row {
			if content, isBytes := cell.([]byte); isBytes {
				row[i] = string(content)
			} else {
				row[i] = h.session.Unpack(cell, columns[i])
			}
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
