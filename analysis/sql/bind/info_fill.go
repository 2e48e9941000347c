package bind

import (
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
)

// expr binds an expression, notes its value in Info, and leaves its origins on the stack.
func (b *binder) expr(e syntax.Expr, s *scope) value {
	if e == nil {
		return value{}
	}
	v := b.exprValue(e, s)
	b.noteExpr(e, v, s)
	if b.isMarked(e) {
		b.push(b.stopped(marked))
	}
	return v
}

func (b *binder) isMarked(e syntax.Expr) bool { return b.Mark != nil && b.Mark(e) }

func (b *binder) place(s *scope) Place {
	for ; s != nil; s = s.outer {
		if s.frame != nil {
			return Place{Select: s.frame.node, Clause: s.clause, Tentative: b.quiet > 0}
		}
		if s.with != nil {
			break
		}
	}
	return Place{Tentative: b.quiet > 0}
}

func (b *binder) noteExpr(e syntax.Expr, v value, s *scope) {
	b.info.Exprs = append(b.info.Exprs, Expr{e, b.place(s), v})
}

func (b *binder) noteCall(call *syntax.Call, function *functions.Function, aggregates bool, s *scope) {
	b.info.Calls = append(b.info.Calls, Call{call, b.place(s), function, aggregates})
}

func (b *binder) noteUse(parts []syntax.Ident, f found, s *scope) {
	use := Use{Parts: parts, Fields: len(f.fields), Place: b.place(s), Column: Value{f.column}, Table: f.source.written()}
	if f.frame != nil {
		use.Owner = f.frame.node
	}
	b.info.Uses = append(b.info.Uses, use)
}

func (b *binder) noteRow(node syntax.Node, r *relation) *relation {
	b.info.Rows = append(b.info.Rows, NodeRow{node, Row{r}})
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
