package desugar

import (
	"slices"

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
func (l *pipeline) input() *syntax.Select {
	if body, isSelect := l.query.Body.(*syntax.Select); isSelect && l.query.OrderBy == nil && passesRowsOn(body) {
		return body
	}
	return l.wrap(syntax.Alias{})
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
	body := l.input()
	body.Piped, l.aliasesLive = true, true
	switch pipe.Operator {
	case "select":
		body.Items, body.Distinct, body.AsStruct, body.AsValue = pipe.Items, pipe.Distinct, pipe.AsStruct, pipe.AsValue
		l.aliasesLive = false
	case "extend", "window":
		body.Items = slices.Concat(body.Items, pipe.Items)
	case "aggregate":
		body.Items, body.Grouped, body.GroupByAll = slices.Concat(plainKeys(pipe.Keys, nil), pipe.Items), true, true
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

// plainKeys adds to found the columns that the keys of AGGREGATE give, which takes ROLLUP and its kind apart.
func plainKeys(keys, found []syntax.Item) []syntax.Item {
	for _, key := range keys {
		group, isOp := key.Expr.(*syntax.Op)
		if !isOp || !slices.Contains([]string{syntax.OpRollup, syntax.OpCube, syntax.OpGroupingSets, syntax.OpRow}, group.Op) {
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
	if _, isName := key.Expr.(*syntax.Name); isName && key.Alias.Name == "" {
		written := syntax.PrintNode(&key)
		if slices.ContainsFunc(found, func(other syntax.Item) bool { return syntax.PrintNode(&other) == written }) {
			return found
		}
	}
	return append(found, key)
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
