package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkGroupingCalls}) }

// checkGroupingCalls reports GROUPING(x) where x is no key of the GROUP BY.
func checkGroupingCalls(info *bind.Info) {
	for _, call := range info.Calls {
		if call.Tentative || call.Select == nil || call.Function == nil || !isListed(call.Node, "grouping grouping_id") {
			continue
		}
		for _, argument := range call.Node.Args {
			name, isName := argument.(*syntax.Name)
			if !isName || info.HasHole(call.Select) || info.Dialect.IsUnion() {
				continue
			}
			if use := info.UseOf(name); use != nil && use.Owner == call.Select && !mayBeKey(info, use) {
				info.Report(bind.Problem{
					Code: diag.UngroupedColumn, Severity: info.Dialect.Structure.Certainty(), Span: name.Span,
					Message: fmt.Sprintf("GROUPING takes only the keys of GROUP BY, and '%s' is none", use.Column.Name()),
				})
			}
		}
	}
}

// mayBeKey reports whether the GROUP BY of a column's select names it, or has keys that stand for the select's items.
func mayBeKey(info *bind.Info, column *bind.Use) bool {
	for key := range groupKeys(column.Owner.GroupBy) {
		switch key.(type) {
		case *syntax.Literal, *syntax.Star:
			return true
		}
	}
	return column.Owner.GroupByAll || slices.ContainsFunc(info.Uses, func(key bind.Use) bool {
		_, readsItem := key.Alias()
		isKey := key.Select == column.Owner && key.Clause == dialect.InGroupBy
		return isKey && (readsItem || key.Owner == nil || strings.EqualFold(key.Ident().Name, column.Ident().Name))
	})
}
