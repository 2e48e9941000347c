package bind

import (
	"cmp"
	"slices"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
)

// selectScope is the scope of the select that an expression stands in, or nil.
func selectScope(s *scope) *scope {
	for ; s != nil && s.with == nil; s = s.outer {
		if s.frame != nil {
			return s
		}
	}
	return nil
}

// item is the select item that a select's scope is for, or nil.
func (s *scope) item() *alias {
	if s.clause != dialect.InSelect || s.position >= len(s.frame.aliases) {
		return nil
	}
	return &s.frame.aliases[s.position]
}

func (b *binder) place(s *scope) Place {
	place := Place{Tentative: b.quiet > 0}
	if s = selectScope(s); s != nil {
		place.Select, place.Clause, place.Item = s.frame.node, s.clause, int32(s.position)
	}
	return place
}

func (b *binder) noteCall(call *syntax.Call, function *functions.Function, aggregates bool, s *scope) {
	entry := Call{Node: call, Place: b.place(s), Function: function, Aggregates: aggregates}
	entry.Groups = aggregates && function != nil && call.Over == nil && !b.readsOuterQuery(call, entry.Select)
	b.info.Calls = append(b.info.Calls, entry)
	if s = selectScope(s); s == nil || entry.Tentative {
		return
	}
	if entry.Groups && s.clause&(dialect.InSelect|dialect.InHaving|dialect.InOrderBy) != 0 {
		s.frame.aggregates = true
	}
	if item := s.item(); item != nil && entry.Groups {
		item.aggregate = call
	} else if item != nil && call.Over != nil {
		item.window = call
	}
}

// readsOuterQuery reports whether the aggregate that has just been bound may belong to a select around its own.
func (b *binder) readsOuterQuery(call *syntax.Call, own *syntax.Select) (outer bool) {
	for _, use := range slices.Backward(b.info.Uses) {
		if !call.Span.Contains(use.Parts[0].Span) {
			break
		}
		b.spend(1)
		switch {
		case use.Select != own || use.Owner == nil:
		case use.Owner != own:
			outer = true
		case !use.Column.Unsure():
			return false
		case use.Table == nil && b.hasOuterTables(use.frame):
			outer = true // A guess at a column of an open table may really be one of an outer query.
		}
	}
	return outer
}

func (b *binder) hasOuterTables(f *frame) bool {
	for s := f.scope; s != nil; s = s.outer {
		if s.frame != nil && len(s.inSight()) > 0 {
			return true
		}
	}
	return false
}

func (b *binder) noteUse(parts []syntax.Ident, f found, s *scope) {
	use := Use{
		Parts: parts, Fields: len(f.fields), Place: b.place(s), Column: Value{f.column}, Table: f.source.written(),
		Aggregated: b.inAggregate, alias: f.alias,
	}
	if f.frame != nil {
		use.Owner = f.frame.node
	}
	if f.frame != nil && f.frame.node == nil {
		f.frame.consumed = append(f.frame.consumed, f.column)
	}
	if s = selectScope(s); s != nil {
		use.frame = s.frame
		if item := s.item(); item != nil && f.alias != nil && !b.info.MayBeTableColumn(&use) {
			item.aggregate, item.window = cmp.Or(item.aggregate, f.alias.aggregate), cmp.Or(item.window, f.alias.window)
		}
	}
	b.info.Uses = append(b.info.Uses, use)
}

func (b *binder) noteCTE(c *cte) {
	b.info.CTEs = append(b.info.CTEs, NamedQuery{c.CTE, c.with.query, c.used, b.quiet > 0})
}

func (b *binder) noteExpr(e syntax.Expr, v value, s *scope) {
	if count := len(b.info.Exprs); count == cap(b.info.Exprs) {
		// append grows a long list by a quarter, and would copy that of a large VALUES dozens of times.
		b.info.Exprs = slices.Grow(b.info.Exprs, count)
	}
	b.info.Exprs = append(b.info.Exprs, Expr{e, b.place(s), v})
}

func (b *binder) noteRow(node syntax.Node, r *relation) *relation {
	b.info.Rows = append(b.info.Rows, NodeRow{node, Row{r}, b.quiet > 0})
	return r
}

func (b *binder) noteSource(table syntax.Table, src *source) *source {
	src.node = table
	entry := Source{Node: table, Row: Row{src.relation}, Table: src.table}
	if src.cte != nil {
		entry.CTE = src.cte.CTE
	}
	b.info.Sources = append(b.info.Sources, entry)
	return src
}

// written is the table as the query has it. It is nil for no source, and for the row that USING makes of several.
func (src *source) written() syntax.Table {
	if src == nil {
		return nil
	}
	return src.node
}
