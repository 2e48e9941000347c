package syntax

import (
	"slices"
)

// pipeline writes the operators of a pipe query as nested selects.
type pipeline struct {
	*parser
	query *Query
	// aliased says that table aliases are still in scope, though the select that declares them has been wrapped.
	aliased bool
	// alias is what AS last named the rows.
	alias Alias
}

func (p *parser) pipes(query *Query) {
	line := pipeline{parser: p, query: query}
	for links := 1; p.accept("|>"); links++ {
		p.link(links)
		line.operator()
		query.extendTo(p.from(query.Span.Start))
		if body, isSelect := query.Body.(*Select); isSelect {
			body.Span.End = p.start()
		}
	}
}

// input returns a SELECT * over the rows so far, to which the next operator can add its clause.
func (l *pipeline) input() *Select {
	if body, isSelect := l.query.Body.(*Select); isSelect && l.query.OrderBy == nil && passesRowsOn(body) {
		return body
	}
	return l.wrap()
}

func passesRowsOn(body *Select) bool {
	if len(body.Items) != 1 || body.Grouped || body.Distinct {
		return false
	}
	star, isStar := body.Items[0].Expr.(*Star)
	return isStar && star.Span.Len() == 0
}

func (l *pipeline) wrap() *Select {
	at := At{l.query.Body.Extent()}
	inner := &Query{At: at, Body: l.query.Body, OrderBy: l.query.OrderBy, Directions: l.query.Directions, Limits: l.query.Limits}
	body := l.selectAll(at.Span.Start, &Derived{At: at, Query: inner, Alias: l.alias})
	body.OpenScope = l.aliased
	l.query.Body, l.query.OrderBy, l.query.Directions, l.query.Limits, l.alias = body, nil, nil, nil, Alias{}
	return body
}

func (l *pipeline) operator() {
	if l.accept("as") {
		l.alias, l.aliased = Alias{Name: l.ident("an alias")}, false
		l.wrap()
		return
	}
	body := l.input()
	l.aliased = true
	switch {
	case l.accept("select"):
		l.quantifiers(body)
		l.selectList(body)
		l.aliased = false
	case l.acceptAny("extend", "window"):
		star := body.Items
		l.selectList(body)
		body.Items = slices.Concat(star, body.Items)
	case l.accept("aggregate"):
		l.aggregate(body)
	case l.word == "set", l.word == "drop", l.word == "rename":
		l.editColumns(body)
	case l.accept("where"):
		body.Where = l.and(body.Where, l.expr())
	case l.atJoin():
		body.From = l.moreJoins(body, body.From)
	case l.atPivot():
		body = l.wrap()
		body.From[0].Table = l.reshaped(body.From[0].Table)
	case l.setOperatorLen() > 0:
		l.setOperation()
	case l.word == "tablesample":
		l.sample()
	case l.accept("distinct"), l.modifier(l.query):
	default:
		// CALL and the rarer operators give columns that can't be known.
		body.OpenItems = true
		l.skipToCloser()
	}
	if l.word == "window" {
		l.clause(body)
	}
	l.modifiers(l.query)
}

func (l *pipeline) aggregate(body *Select) {
	var keys, aggregates []Item
	if l.word != "group" {
		aggregates = l.sortedItems()
	}
	if l.accept("group") {
		l.acceptAll("and", "order")
		l.expect("by")
		keys = l.sortedItems()
	}
	for _, key := range keys {
		if call, isCall := key.Expr.(*Call); isCall && slices.Contains([]string{OpRollup, OpCube}, call.Func.Span.In(l.lower)) {
			body.OpenItems = true
		}
	}
	body.Items, body.Grouped, body.GroupByAll, l.aliased = slices.Concat(keys, aggregates), true, true, false
}

func (l *pipeline) sortedItems() (items []Item) {
	for more := true; more; more = l.comma(TrailingSelectComma) {
		l.acceptAll("grouping", "sets")
		items = append(items, l.item())
		l.direction()
	}
	return items
}

func (l *pipeline) editColumns(body *Select) {
	verb := l.word
	star := &Star{At: At{l.tok.Span}}
	l.next()
	for more := true; more; more = l.comma(TrailingSelectComma) {
		start := l.start()
		switch verb {
		case "set":
			name := l.ident("a column name")
			l.expect("=")
			value := l.expr()
			star.Replace = append(star.Replace, Item{At: l.from(start), Expr: value, Alias: name})
		case "drop":
			star.Except = append(star.Except, l.columnName())
		default:
			star.Rename = append(star.Rename, l.item())
		}
	}
	star.At = l.from(star.Span.Start)
	body.Items = l.items.of(Item{At: star.At, Expr: star})
}

func (l *pipeline) setOperation() {
	set := &SetOp{Arms: []Arm{{Body: l.query.Body}}}
	arm := l.setOperator()
	for more := true; more; more = l.comma(TrailingSelectComma) {
		arm.Body = l.operand()
		set.Arms = append(set.Arms, arm)
	}
	set.At = l.from(l.query.Body.Extent().Start)
	l.query.Body, l.aliased = set, false
}
