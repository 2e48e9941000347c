package lint

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/grain"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

func init() { register(rule{Query: checkArbitraryRows}) }

func checkArbitraryRows(info *bind.Info) {
	for i := range info.Calls {
		call := &info.Calls[i]
		if call.Node.Over == nil || call.Tentative || !strings.EqualFold(call.Node.Func.Name, "row_number") {
			continue
		}
		window := grain.WindowOf(call.Select, call.Node)
		if window != nil && isArbitrary(info, call.Select, window.PartitionBy, window.OrderBy) && isKeptIfFirst(info, call.Node) {
			reportArbitraryRow(info, call.Node.Span, window.OrderBy)
		}
	}
	for _, s := range info.Selects {
		if len(s.Node.DistinctOn) == 0 || s.Query == nil || s.Tentative || s.Query.OrderByAll {
			continue
		}
		on, order := s.Node.DistinctOn, s.Query.OrderBy
		mayHavePositions := slices.ContainsFunc(slices.Concat(on, order), isLiteral)
		if !mayHavePositions && isArbitrary(info, s.Node, on, order) {
			reportArbitraryRow(info, on[0].Extent().Cover(on[len(on)-1].Extent()), order)
		}
	}
}

func reportArbitraryRow(info *bind.Info, at text.RenderedSpan, order []syntax.Expr) {
	why := "it has no ORDER BY"
	if len(order) > 0 {
		why = "its ORDER BY is the same for all of them"
	}
	info.Report(bind.Problem{
		Code: diag.ArbitraryRow, Severity: diag.Warning, Span: at,
		Message: "This keeps any one row of each partition, and maybe another in each run: " + why,
		Help:    "Order by what makes a row the right one, such as the time of its last change.",
	})
}

// isArbitrary reports whether nothing orders the rows of a partition, though the select shows how they differ.
func isArbitrary(info *bind.Info, sel *syntax.Select, partition, order []syntax.Expr) bool {
	if sel == nil || sel.OpenScope || slices.ContainsFunc(slices.Concat(partition, order), func(e syntax.Expr) bool { return info.HasHole(e) }) {
		return false
	}
	differs := func(e syntax.Expr) bool { return differsWithin(info, partition, e) }
	shows := func(item syntax.Item) bool {
		_, isStar := item.Expr.(*syntax.Star)
		return isStar || !hasAnyPart(item.Expr, isWindowCall) && differs(item.Expr)
	}
	return !slices.ContainsFunc(order, differs) && slices.ContainsFunc(sel.Items, shows)
}

// differsWithin reports whether an expression may have several values in one partition.
func differsWithin(info *bind.Info, partition []syntax.Expr, e syntax.Expr) (differs bool) {
	syntax.Walk(e, func(node syntax.Node) bool {
		part, isExpr := node.(syntax.Expr)
		if isExpr && slices.ContainsFunc(partition, func(key syntax.Expr) bool { return isSame(info, key, part) }) {
			return false
		}
		switch node := node.(type) {
		case *syntax.Call:
			folds := slices.ContainsFunc(info.Calls, func(call bind.Call) bool { return call.Node == node && call.Aggregates })
			differs = differs || folds || len(node.Args) == 0 || functions.VariesByRow.Of(node.Func.Name)
		case *syntax.Select:
			differs = differs || len(node.From) > 0
		case *syntax.Name:
			differs = differs || info.UseOf(node) != nil
		}
		return !differs
	})
	return differs
}

func isSame(info *bind.Info, a, b syntax.Expr) bool {
	useOf := func(e syntax.Expr) *bind.Use {
		if name, isName := e.(*syntax.Name); isName {
			return info.UseOf(name)
		}
		return nil
	}
	x, y := useOf(a), useOf(b)
	return grain.SameText(info.SQL, a, b) || x != nil && y != nil && x.Column == y.Column && x.Table == y.Table && x.Fields+y.Fields == 0
}

func isWindowCall(node syntax.Node) bool {
	call, isCall := node.(*syntax.Call)
	return isCall && call.Over != nil
}

// hasAnyPart reports whether a node, or any inside it, passes a test.
func hasAnyPart(whole syntax.Node, is func(syntax.Node) bool) (found bool) {
	syntax.Walk(whole, func(node syntax.Node) bool {
		found = found || is(node)
		return !found
	})
	return found
}

// isKeptIfFirst reports whether some condition asks for a row number of 1, under whatever names it is handed on.
func isKeptIfFirst(info *bind.Info, call *syntax.Call) bool {
	var columns []bind.Value
	isNumber := func(e syntax.Expr) bool {
		name, isName := e.(*syntax.Name)
		if !isName {
			return e == call
		}
		use := info.UseOf(name)
		return use != nil && slices.Contains(columns, use.Column)
	}
	for i := range info.Selects {
		for position, item := range info.Selects[i].Node.Items {
			if isNumber(item.Expr) {
				columns = append(columns, info.Selects[i].Item(position).Column())
			}
		}
	}
	return slices.ContainsFunc(info.Exprs, func(e bind.Expr) bool {
		numbered, keepsFirst := grain.KeepsFirst(e.Node)
		return keepsFirst && e.Clause != dialect.InSelect && isNumber(numbered)
	})
}
