package desugar

import (
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
)

// pipeline writes the operators of a pipe query as nested selects.
type pipeline struct {
	query *syntax.Query
	// aliasesLive says that table aliases are still in scope, though the select that declares them has been wrapped.
	aliasesLive bool
}

func unpipe(query *syntax.Query) {
	line := pipeline{query: query}
	for _, pipe := range query.Pipes {
		line.apply(pipe)
		if body, isSelect := query.Body.(*syntax.Select); isSelect {
			body.Span.End = pipe.Span.End
		}
	}
	query.Pipes = nil
}

// input returns a SELECT * over the rows so far, to which the next operator can add its clause.
func (l *pipeline) input(next *syntax.Pipe) *syntax.Select {
	body, isSelect := l.query.Body.(*syntax.Select)
	if isSelect && l.query.OrderBy == nil && passesRowsOn(body) && !l.undoesFilter(next, body) {
		return body
	}
	return l.wrap(syntax.Alias{})
}

// undoesFilter reports whether an operator may add rows that an earlier LIMIT or WHERE would have kept out.
// In one select those clauses would come last, and seem to hold of the result.
func (l *pipeline) undoesFilter(next *syntax.Pipe, body *syntax.Select) bool {
	addsRows := next.Operator == "join" || next.Operator == "union" || subtotals(next.Keys) != nil
	padsWithNulls := func(join syntax.Join) bool { return join.Kind == syntax.JoinRight || join.Kind == syntax.JoinFull }
	return l.query.Limits != nil && addsRows || body.Where != nil && slices.ContainsFunc(next.Joins, padsWithNulls)
}

func passesRowsOn(body *syntax.Select) bool {
	if len(body.Items) != 1 || body.Grouped || body.Distinct {
		return false
	}
	star, isStar := body.Items[0].Expr.(*syntax.Star)
	return isStar && star.Span.Len() == 0
}

func (l *pipeline) wrap(alias syntax.Alias) *syntax.Select {
	body := wrap(l.query, alias)
	body.OpenScope = l.aliasesLive
	return body
}

func (l *pipeline) apply(pipe *syntax.Pipe) {
	if pipe.Operator == "as" {
		l.aliasesLive = false
		l.wrap(syntax.Alias{Name: pipe.Alias})
		return
	}
	body := l.input(pipe)
	l.aliasesLive = true
	switch pipe.Operator {
	case "select":
		body.Items, body.Distinct, body.AsStruct, body.AsValue = pipe.Items, pipe.Distinct, pipe.AsStruct, pipe.AsValue
		l.aliasesLive = false
	case "extend", "window":
		body.Items = slices.Concat(body.Items, pipe.Items)
	case "aggregate":
		body.Items, body.Grouped, body.GroupByAll = slices.Concat(plainKeys(pipe.Keys, nil), pipe.Items), true, true
		body.GroupBy = subtotals(pipe.Keys)
		l.aliasesLive = false
	case "set", "drop", "rename":
		body.Items = editedStar(pipe)
	case "where":
		body.Where = and(body.Where, pipe.Where)
	case "join":
		body.From = slices.Concat(body.From, pipe.Joins)
	case "pivot":
		body = l.wrap(syntax.Alias{})
		body.From[0].Table = reshape(pipe.Reshape, body.From[0].Table)
	case "union":
		first := syntax.Arm{At: syntax.At{Span: body.Span}, Body: body}
		l.query.Body = &syntax.SetOp{At: syntax.At{Span: body.Span.Cover(pipe.Span)}, Arms: append([]syntax.Arm{first}, pipe.Arms...)}
		l.aliasesLive = false
	}
	body.Windows, body.OpenItems = append(body.Windows, pipe.Windows...), body.OpenItems || pipe.Open
	m := &l.query.Modifiers
	m.OrderBy, m.Directions = slices.Concat(m.OrderBy, pipe.OrderBy), slices.Concat(m.Directions, pipe.Directions)
	m.OtherKeys, m.Limits = slices.Concat(m.OtherKeys, pipe.OtherKeys), slices.Concat(m.Limits, pipe.Limits)
}

// subtotals lists the ROLLUP, CUBE and GROUPING SETS among the keys of AGGREGATE. They are left empty, since their
// members become items, and say only that some rows are totals of others.
func subtotals(keys []syntax.Item) (groups []syntax.Expr) {
	for _, key := range keys {
		if group, isOp := key.Expr.(*syntax.Op); isOp && makesSubtotals(group) {
			groups = append(groups, &syntax.Op{At: syntax.At{Span: group.Span}, Op: group.Op})
		}
	}
	return groups
}

func makesSubtotals(group *syntax.Op) bool {
	return group.Op == syntax.OpRollup || group.Op == syntax.OpCube || group.Op == syntax.OpGroupingSets
}

// plainKeys adds to found the columns that the keys of AGGREGATE give, which takes ROLLUP and its kind apart.
func plainKeys(keys, found []syntax.Item) []syntax.Item {
	for _, key := range keys {
		group, isOp := key.Expr.(*syntax.Op)
		if !isOp || !makesSubtotals(group) && group.Op != syntax.OpRow {
			found = appendKey(found, key)
			continue
		}
		for _, member := range group.Args {
			found = plainKeys([]syntax.Item{{At: syntax.At{Span: member.Extent()}, Expr: member}}, found)
		}
	}
	return found
}

// appendKey adds a key, unless it is a column that several grouping sets share and that is there already.
func appendKey(found []syntax.Item, key syntax.Item) []syntax.Item {
	if slices.ContainsFunc(found, func(other syntax.Item) bool { return sameColumn(key, other) }) {
		return found
	}
	return append(found, key)
}

// sameColumn reports whether two items are one name with no alias. The engines that have pipes ignore its case.
func sameColumn(a, b syntax.Item) bool {
	x, isName := a.Expr.(*syntax.Name)
	y, isNameToo := b.Expr.(*syntax.Name)
	if !isName || !isNameToo || a.Alias.Name != "" || b.Alias.Name != "" {
		return false
	}
	return slices.EqualFunc(x.Parts, y.Parts, func(p, q syntax.Ident) bool { return strings.EqualFold(p.Name, q.Name) })
}

// editedStar is the * REPLACE, * EXCEPT or * RENAME that does what SET, DROP or RENAME does.
func editedStar(pipe *syntax.Pipe) []syntax.Item {
	star := &syntax.Star{At: syntax.At{Span: pipe.Span}}
	switch pipe.Operator {
	case "set":
		star.Replace = pipe.Items
	case "rename":
		star.Rename = pipe.Items
	default:
		for _, item := range pipe.Items {
			star.Except = append(star.Except, item.Expr.(*syntax.Name))
		}
	}
	return []syntax.Item{{At: star.At, Expr: star}}
}

// reshape puts the rows so far under the innermost of some pivots.
func reshape(outer, rows syntax.Table) syntax.Table {
	switch t := outer.(type) {
	case *syntax.Pivot:
		t.Source = reshape(t.Source, rows)
	case *syntax.Match:
		t.Source = reshape(t.Source, rows)
	default:
		return rows
	}
	return outer
}
