package affected

import (
	"slices"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain"
	"runnel/analysis/sql/syntax"
)

// takeApart finds the select lists of a query that only compute values. The subqueries of expressions are left whole.
// With decidesRows, every column of the query's own result bears on which rows there are.
func (q *query) takeApart(node *syntax.Query, decidesRows bool) {
	for _, cte := range node.With {
		q.takeApart(cte.Query, node.Recursive || len(cte.Columns) > 0)
	}
	isByPosition := func(key syntax.Expr) bool { _, isLiteral := key.(*syntax.Literal); return isLiteral }
	q.takeBodyApart(node.Body, decidesRows || node.OrderByAll || node.Serialized || slices.ContainsFunc(node.OrderBy, isByPosition))
}

func (q *query) takeBodyApart(body syntax.Body, decidesRows bool) {
	switch body := body.(type) {
	case *syntax.Query:
		q.takeApart(body, decidesRows)
	case *syntax.SetOp:
		decidesRows = decidesRows || !q.onlyStacks(body)
		for _, arm := range body.Arms {
			q.takeBodyApart(arm.Body, decidesRows)
		}
	case *syntax.Select:
		if !decidesRows && q.onlyComputes(body) {
			q.apart = append(q.apart, body)
		}
		q.takeTablesApart(body.From)
	}
}

func (q *query) takeTablesApart(from []syntax.Join) {
	for _, join := range from {
		switch table := join.Table.(type) {
		case *syntax.Derived:
			q.takeApart(table.Query, len(table.Alias.Columns) > 0)
		case *syntax.Nested:
			q.takeTablesApart(table.From)
		}
	}
}

// onlyStacks reports whether a set operation is a UNION ALL whose arms have known columns, as many in each.
func (q *query) onlyStacks(operation *syntax.SetOp) bool {
	whole, isKnown := q.info.RowOf(operation)
	for i, arm := range operation.Arms {
		row, found := q.info.RowOf(arm.Body)
		if !isKnown || !found || !row.Closed() || row.Len() != whole.Len() || i > 0 && (arm.Op != "union" || !arm.All || arm.ByName) {
			return false
		}
	}
	return true
}

// onlyComputes reports whether a select would have as many rows, from the same rows of its tables, with any other list.
// Whether it aggregates at all, and the items that it groups by, are summed up apart.
func (q *query) onlyComputes(sel *syntax.Select) bool {
	bound := q.selects[sel]
	hasList := bound != nil && !bound.Tentative && len(sel.Items) > 0 && !sel.ImpliedStar && !sel.OpenItems
	mergesRows := sel.Distinct || len(sel.DistinctOn) > 0 || sel.GroupByAll
	if !hasList || mergesRows || sel.AsStruct || sel.AsValue {
		return false
	}
	list := listOf(sel)
	mayExpand := func(call bind.Call) bool {
		return list.Contains(call.Node.Span) && (call.Function == nil || grain.MakesRows(&call))
	}
	return !slices.ContainsFunc(q.info.Calls, mayExpand) && !slices.ContainsFunc(sel.GroupBy, func(key syntax.Expr) bool { return hidesItem(sel, key) })
}

// hidesItem reports whether a key of GROUP BY may name an item by a position that can't be followed.
func hidesItem(sel *syntax.Select, key syntax.Expr) (hides bool) {
	if at, isPosition := positionOf(key); isPosition {
		return at < 0 || at >= len(sel.Items) || slices.ContainsFunc(sel.Items[:at+1], isStarItem)
	}
	if _, isCall := key.(*syntax.Call); isCall {
		return false
	}
	syntax.Walk(key, func(node syntax.Node) bool {
		literal, isLiteral := node.(*syntax.Literal)
		hides = hides || isLiteral && literal.Kind == syntax.LitNumber
		return !hides
	})
	return hides
}

// readsUnnamedColumns reports whether the query may use a column without its name or a plain `*` for it: as a natural
// join does, a pivot, or a function that is given a whole row.
func (q *query) readsUnnamedColumns() (reads bool) {
	plainStars, tables := map[*syntax.Star]bool{}, q.tableNames()
	syntax.Walk(q.Tree.Query, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Select:
			for _, item := range node.Items {
				if star, isStar := item.Expr.(*syntax.Star); isStar {
					plainStars[star] = true
				}
			}
			reads = reads || node.ImpliedStar || slices.ContainsFunc(node.From, isNatural)
		case *syntax.Nested:
			reads = reads || slices.ContainsFunc(node.From, isNatural) || len(node.Alias.Columns) > 0
		case *syntax.Call:
			if star, isStar := onlyArgument(node).(*syntax.Star); isStar && strings.EqualFold(node.Func.Name, "count") && !node.Distinct {
				plainStars[star] = len(star.Qualifier) == 0
			}
		case *syntax.Star:
			reads = reads || !plainStars[node] || node.Columns || node.Dynamic || node.Of != nil
		case *syntax.Name:
			reads = reads || tables[strings.ToLower(node.Parts[len(node.Parts)-1].Name)] && !q.isListedColumn(node)
		case *syntax.Literal:
			reads = reads || node.Kind == syntax.LitParam
		case *syntax.TableName:
			reads = reads || len(node.Alias.Columns) > 0 || node.Steps
		case *syntax.Pivot, *syntax.Match, *syntax.AllRows, *syntax.Pipe:
			reads = true
		}
		return !reads
	})
	return reads || q.hasTableOfColumn()
}

func isNatural(join syntax.Join) bool { return join.Natural }

func isStarItem(item syntax.Item) bool {
	_, isStar := item.Expr.(*syntax.Star)
	return isStar
}

func onlyArgument(call *syntax.Call) syntax.Expr {
	if len(call.Args) != 1 {
		return nil
	}
	return call.Args[0]
}

// tableNames are the names by which an expression could mean a whole row, in lower case.
func (q *query) tableNames() map[string]bool {
	names := map[string]bool{}
	for _, name := range q.detail.Occurrences {
		if name.Symbol.Kind != bind.ColumnSymbol && name.Symbol.Kind != bind.ParameterSymbol {
			names[strings.ToLower(name.Symbol.Name)] = true
		}
	}
	for _, table := range q.detail.Tables {
		names[strings.ToLower(table.Parts[len(table.Parts)-1])] = true
	}
	return names
}

func (q *query) isListedColumn(name *syntax.Name) bool {
	use := q.info.UseOf(name)
	return use != nil && use.Column.Exists() && !use.Column.Unsure() && slices.ContainsFunc(q.occurrencesIn(name.Span), func(o bind.Occurrence) bool {
		return o.Symbol.Kind == bind.ColumnSymbol
	})
}

// hasTableOfColumn reports whether a name in FROM is neither a node nor a CTE, as an array of an earlier table is.
func (q *query) hasTableOfColumn() bool {
	return slices.ContainsFunc(q.info.Sources, func(source bind.Source) bool {
		_, isNamed := source.Node.(*syntax.TableName)
		return isNamed && source.CTE == nil && (source.Table == nil || source.Table.Node == "")
	})
}
