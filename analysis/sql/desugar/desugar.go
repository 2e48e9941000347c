// Package desugar rewrites the shorthand in a syntax tree as the plain selects, conditions and calls that it stands for,
// so that analysis has one form of each to understand.
package desugar

import (
	"slices"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// Apply rewrites a tree in place. The tree then has the meaning of its text, but no longer prints as that text.
func Apply(tree *syntax.Tree) {
	if !tree.Shorthand {
		return
	}
	tree.Shorthand = false
	syntax.Replace(&tree.Script, rewrite, plainExpr)
}

func rewrite(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Query:
		rewriteQuery(n)
	case *syntax.Arm:
		n.Body = plainBody(n.Body)
	case *syntax.Select:
		rewriteSelect(n)
	case *syntax.Join:
		n.On, n.MoreOn = and(n.On, n.MoreOn...), nil
		if subquery, isDerived := n.Table.(*syntax.Derived); isDerived && n.Apply {
			subquery.Lateral = true
		}
	case *syntax.Pivot:
		if n.Unpivot && n.Names == nil {
			end := emptyAt(n.Span.End).Span
			n.Names, n.Values = []syntax.Ident{{Name: "name", Span: end}}, []syntax.Ident{{Name: "value", Span: end}}
		}
	}
	return true
}

func rewriteQuery(query *syntax.Query) {
	query.Body = plainBody(query.Body)
	if query.Pipes != nil {
		unpipe(query)
	}
	// These keys see the same names as those of ORDER BY.
	for _, key := range query.OtherKeys {
		query.OrderBy, query.Directions = append(query.OrderBy, key), append(query.Directions, syntax.Direction{Other: true})
	}
	query.OtherKeys = nil
	if query.Serialized {
		serialize(query)
	}
}

// serialize makes a query give one value, computed from all of its columns, as FOR XML and FOR JSON do.
func serialize(query *syntax.Query) {
	query.Serialized = false
	body := wrap(query, syntax.Alias{})
	all := &body.Items[0]
	all.Expr = &syntax.Op{At: all.At, Op: syntax.OpUnknown, Args: []syntax.Expr{all.Expr}}
}

// wrap makes a query SELECT * over what it was, less its CTEs.
func wrap(query *syntax.Query, alias syntax.Alias) *syntax.Select {
	at := syntax.At{Span: query.Body.Extent()}
	inner := &syntax.Query{At: at, Body: query.Body, Modifiers: query.Modifiers}
	body := selectAll(at.Span, &syntax.Derived{At: at, Query: inner, Alias: alias})
	query.Body, query.Modifiers = body, syntax.Modifiers{}
	return body
}

func plainBody(body syntax.Body) syntax.Body {
	switch b := body.(type) {
	case *syntax.AllRows:
		return selectAll(b.Span, b.Table)
	case *syntax.Select:
		rewriteSelect(b)
	}
	return body
}

func rewriteSelect(s *syntax.Select) {
	if s.ImpliedStar {
		s.Items, s.ImpliedStar = impliedStar(s.Span.Start), false
	}
	s.Where, s.MoreWhere = and(s.Where, s.MoreWhere...), nil
	if s.GroupWith != "" && s.GroupBy != nil {
		s.GroupBy = []syntax.Expr{&syntax.Op{At: covering(s.GroupBy), Op: s.GroupWith, Args: s.GroupBy}}
	}
	s.GroupWith = ""
}

func selectAll(span text.RenderedSpan, table syntax.Table) *syntax.Select {
	from := []syntax.Join{{At: syntax.At{Span: table.Extent()}, Table: table}}
	return &syntax.Select{At: syntax.At{Span: span}, Items: impliedStar(span.Start), From: from}
}

// impliedStar is the select list of a query that has none written. Its span is empty.
func impliedStar(offset int32) []syntax.Item {
	return []syntax.Item{{At: emptyAt(offset), Expr: &syntax.Star{At: emptyAt(offset)}}}
}

func emptyAt(offset int32) syntax.At {
	return syntax.At{Span: text.RenderedSpan{Start: offset, End: offset}}
}

func covering(exprs []syntax.Expr) syntax.At {
	span := exprs[0].Extent()
	for _, expr := range exprs {
		span = span.Cover(expr.Extent())
	}
	return syntax.At{Span: span}
}

// and joins conditions, of which the first may be nil.
func and(first syntax.Expr, more ...syntax.Expr) syntax.Expr {
	switch {
	case len(more) == 0:
		return first
	case first == nil:
		return and(more[0], more[1:]...)
	}
	all := append([]syntax.Expr{first}, more...)
	return &syntax.Op{At: covering(all), Op: syntax.OpAnd, Args: all}
}

func plainExpr(expr syntax.Expr) syntax.Expr {
	at := syntax.At{Span: expr.Extent()}
	switch e := expr.(type) {
	case *syntax.Comprehension:
		apply := func(function string, list, body syntax.Expr) syntax.Expr {
			lambda := &syntax.Lambda{At: at, Params: e.Params, Body: body}
			return &syntax.Call{At: at, Func: syntax.Ident{Name: function, Span: emptyAt(at.Span.End).Span}, Args: []syntax.Expr{list, lambda}}
		}
		if e.Condition != nil {
			return apply("list_transform", apply("list_filter", e.List, e.Condition), e.Result)
		}
		return apply("list_transform", e.List, e.Result)
	case *syntax.Let:
		// Its variables become the parameters of a lambda over the values and the result.
		body := &syntax.Op{At: at, Op: syntax.OpUnknown, Args: append(slices.Clip(e.Values), e.Result)}
		return &syntax.Op{At: at, Op: syntax.OpUnknown, Args: []syntax.Expr{&syntax.Lambda{At: at, Params: e.Names, Body: body}}}
	}
	return expr
}
