package ide

import (
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// describeExpression shows the type of the innermost expression at a place in SQL, such as an operator, a literal, a keyword
// of CASE or the name of a function. It gives the expression's span, which is empty if there is nothing to show.
func (v *View) describeExpression(p *page, path string, offset int) text.Span {
	content := v.content(path)
	if offset >= len(content) || strings.TrimSpace(content[offset:offset+1]) == "" {
		return text.Span{}
	}
	for _, node := range v.nodesNear(path, offset) {
		for _, q := range v.queries(node) {
			e, span := q.expressionAt(path, offset)
			if e == nil || !e.Type().Known() || !v.cursorAt(v.File(path), offset).inSQL() {
				continue
			}
			written := strings.Join(strings.Fields(span.In(content)), " ")
			p.add(code(shorten(written, 60)), plain(e.Type().Spell(v.dialect.Types)))
			if doubt := e.Basis().Doubt(); doubt != "" {
				p.add(plain("Its type " + doubt + "."))
			}
			return span
		}
	}
	return text.Span{}
}

// expressionAt gives nil inside a subquery, unless the place is in one of the subquery's own expressions.
func (q *query) expressionAt(path string, offset int) (*bind.Expr, text.Span) {
	if q.Result == nil || q.Result.Info == nil {
		return nil, text.Span{}
	}
	// Operands come before their operator, so the first is the innermost.
	for i := range q.Result.Info.Exprs {
		e := &q.Result.Info.Exprs[i]
		at := q.locate(e.Node.Extent())
		if e.Tentative || at.File != path || offset < int(at.Span.Start) || offset >= int(at.Span.End) {
			continue
		}
		if _, isQuery := e.Node.(*syntax.Query); isQuery {
			break
		}
		return e, at.Span
	}
	return nil, text.Span{}
}
