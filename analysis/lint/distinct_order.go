package lint

import (
	"fmt"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkDistinctOrder}) }

// checkDistinctOrder reports an ORDER BY that needs what DISTINCT has dropped.
func checkDistinctOrder(info *bind.Info) {
	structure := info.Dialect.Structure
	for i := range info.Selects {
		sel := &info.Selects[i]
		isOrdered := sel.Query != nil && len(sel.Query.OrderBy) > 0
		if !isOrdered || sel.Tentative || !sel.Output().Closed() || !sel.Whole() {
			continue
		}
		isDistinctOn := len(sel.Node.DistinctOn) > 0
		switch {
		case isDistinctOn && structure.DistinctOnLeadsOrder:
			checkLeadingKey(info, sel)
		case !isDistinctOn && sel.Node.Distinct && structure.DistinctHidesColumns:
			checkSelected(info, sel)
		}
	}
	for _, call := range info.Calls {
		if call.Node.Distinct && call.Node.Over == nil && structure.DistinctHidesInCalls && !call.Tentative && !info.HasHole(call.Node) {
			checkAggregated(info, call.Node)
		}
	}
}

func checkAggregated(info *bind.Info, call *syntax.Call) {
	for _, name := range newMatcher(call.Args).namesOutside(call.OrderBy...) {
		use := info.UseOf(name)
		readsAlias := func(other bind.Use) bool { return other.Owner == nil && call.Span.Contains(other.Ident().Span) }
		if use != nil && use.Fields == 0 && !info.MayBeOther(use) && !slices.ContainsFunc(info.Uses, readsAlias) {
			info.Report(bind.Problem{
				Code: diag.DistinctOrder, Severity: info.Dialect.Structure.Certainty(), Span: use.Ident().Span,
				Message: fmt.Sprintf("With DISTINCT, %s() can be ordered only by its own arguments", call.Func.Name),
				Help:    "Order by the same expression, or drop the repeats in a CTE first.",
			})
			return
		}
	}
}

func checkSelected(info *bind.Info, sel *bind.Select) {
	var items []syntax.Expr
	for _, item := range sel.Node.Items {
		items = append(items, item.Expr)
	}
	for _, name := range newMatcher(items).namesOutside(sel.Query.OrderBy...) {
		use := info.UseOf(name)
		isColumn := use != nil && !use.Tentative && use.Owner == sel.Node && !info.MayBeOther(use)
		if isColumn && !sel.Output().Lists(use.Column.Name()) && use.Fields == 0 {
			info.Report(bind.Problem{
				Code: diag.DistinctOrder, Severity: info.Dialect.Structure.Certainty(), Span: use.Ident().Span,
				Message: fmt.Sprintf("SELECT DISTINCT can't be ordered by '%s', which it does not select", use.Column.Name()),
				Help:    "Select it too, or use GROUP BY and order by an aggregate of it.",
			})
		}
	}
}

func checkLeadingKey(info *bind.Info, sel *bind.Select) {
	first := sel.Query.OrderBy[0]
	if info.HasHole(sel.Query) {
		return
	}
	var keys []syntax.Expr
	for _, key := range sel.Node.DistinctOn {
		keys = append(keys, meaningOf(info, sel, key))
	}
	meant := meaningOf(info, sel, first)
	if meant != nil && !slices.Contains(keys, nil) && !newMatcher(keys).matches(meant) {
		// A cast that changes nothing may make two expressions equal for the engine.
		severity := diag.Warning
		if _, isName := meant.(*syntax.Name); isName && !slices.ContainsFunc(keys, isComputed) {
			severity = diag.Error
		}
		info.Report(bind.Problem{
			Code: diag.DistinctOrder, Severity: severity, Span: first.Extent(),
			Message: "ORDER BY must start with the keys of DISTINCT ON",
			Help:    "Put those keys first; the rest then pick the row to keep.",
		})
	}
}

func isComputed(e syntax.Expr) bool {
	_, isName := e.(*syntax.Name)
	return !isName
}

// meaningOf is the expression that a key stands for, which may be an item's. It is nil if that isn't known.
func meaningOf(info *bind.Info, sel *bind.Select, key syntax.Expr) syntax.Expr {
	if position, isPosition := positionOf(key); isPosition {
		if position < 1 || position > sel.Output().Len() {
			return nil
		}
		if item, isItem := sel.ItemAt(position - 1); isItem {
			return item.Expr()
		}
		return nil
	}
	if name, isName := key.(*syntax.Name); isName {
		use := info.UseOf(name)
		if use == nil || use.Column.Unknown() {
			return nil
		}
		if item, reads := use.Alias(); reads {
			return item.Expr()
		}
	}
	return key
}
