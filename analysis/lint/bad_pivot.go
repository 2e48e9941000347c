package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkPivots}) }

// checkPivots reports a PIVOT with no aggregate or with a value twice, and an UNPIVOT whose groups have the wrong width.
func checkPivots(info *bind.Info) {
	for _, source := range info.Sources {
		pivot, isPivot := source.Node.(*syntax.Pivot)
		if !isPivot || info.Dialect.IsUnion() || info.HasHole(pivot) {
			continue
		}
		for _, item := range pivot.Aggregates {
			checkPivotAggregate(info, item.Expr)
		}
		for _, on := range pivot.On {
			if pivot.Unpivot {
				checkFoldedWidths(info, on.In, len(pivot.Values))
			} else {
				checkPivotValues(info, on.In)
			}
		}
	}
}

func checkPivotAggregate(info *bind.Info, e syntax.Expr) {
	mayAggregate := func(call bind.Call) bool {
		return e.Extent().Contains(call.Node.Span) && (call.Aggregates || call.Function == nil)
	}
	if !slices.ContainsFunc(info.Calls, mayAggregate) {
		info.Report(bind.Problem{
			Code: diag.MisplacedAggregate, Severity: info.Dialect.Structure.Certainty(), Span: e.Extent(),
			Message: "PIVOT needs an aggregate here", Help: "If each cell has one row, use max().",
		})
	}
}

// checkPivotValues reports two values that would make columns of one name.
func checkPivotValues(info *bind.Info, values []syntax.Item) {
	seen := map[string]bool{}
	for _, item := range values {
		written := item.Span.In(info.SQL)
		if _, isLiteral := item.Expr.(*syntax.Literal); isLiteral && seen[written] {
			info.Report(bind.Problem{
				Code: diag.DuplicateColumn, Severity: diag.Warning, Span: item.Span, Message: "PIVOT lists " + strings.Clone(written) + " twice",
			})
		}
		seen[written] = true
	}
}

func checkFoldedWidths(info *bind.Info, groups []syntax.Item, width int) {
	for _, group := range groups {
		own := 1
		if isRow(group.Expr) {
			own = len(group.Expr.(*syntax.Op).Args)
		} else if _, isName := group.Expr.(*syntax.Name); !isName {
			continue
		}
		if own != width {
			info.Report(bind.Problem{
				Code: diag.WrongWidth, Severity: info.Dialect.Structure.Certainty(), Span: group.Expr.Extent(),
				Message: fmt.Sprintf("This has %s, but UNPIVOT makes %s", count(own, "column"), count(width, "value")),
			})
			return
		}
	}
}
