package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

func init() { register(rule{Query: checkKeyTypes}) }

// checkKeyTypes reports a value by which the engine can't group, sort or partition rows.
func checkKeyTypes(info *bind.Info) {
	keys := keyChecker{info}
	for i := range info.Selects {
		sel := &info.Selects[i]
		if sel.Tentative {
			continue
		}
		for key := range groupKeys(sel.Node.GroupBy) {
			keys.checkKey(types.OpGroup, "GROUP BY", key, sel.Output())
		}
		if sel.Node.Distinct && len(sel.Node.DistinctOn) == 0 {
			keys.checkRow("SELECT DISTINCT", sel.Output())
		}
	}
	for _, row := range info.Rows {
		switch node := row.Node.(type) {
		case *syntax.Query:
			for _, key := range node.OrderBy {
				keys.checkKey(types.OpOrder, "ORDER BY", key, row.Row)
			}
		case *syntax.SetOp:
			if !row.Tentative && !slices.ContainsFunc(node.Arms[1:], func(arm syntax.Arm) bool { return arm.All }) {
				keys.checkRow("A set operation with no ALL", row.Row)
			}
		}
	}
	for _, call := range info.Calls {
		keys.checkCall(call.Node)
	}
}

type keyChecker struct{ info *bind.Info }

func (k keyChecker) checkCall(call *syntax.Call) {
	if call.Distinct && len(call.Args) > 0 {
		k.checkExprs(types.OpGroup, "DISTINCT", call.Args[:1])
	}
	if window := call.Over; window != nil {
		k.checkExprs(types.OpPartition, "PARTITION BY", window.PartitionBy)
		k.checkExprs(types.OpOrder, "ORDER BY", window.OrderBy)
		if window.Unit == "range" && len(window.Frame) > 0 {
			k.checkExprs(types.OpRange, "A RANGE with an offset", window.OrderBy)
		}
	}
}

// checkKey checks a key that may be the position of an output column.
func (k keyChecker) checkKey(operation, clause string, key syntax.Expr, output bind.Row) {
	position, isPosition := positionOf(key)
	if !isPosition {
		k.checkExprs(operation, clause, []syntax.Expr{key})
	} else if output.Closed() && 1 <= position && position <= output.Len() {
		k.check(operation, clause, key.Extent(), output.Column(position-1).Typed())
	}
}

func (k keyChecker) checkExprs(operation, clause string, keys []syntax.Expr) {
	if !k.info.Dialect.Types.HasRules(operation) {
		return // That spares the index of expressions.
	}
	for _, key := range keys {
		k.check(operation, clause, key.Extent(), k.info.TypedExpr(key))
	}
}

func (k keyChecker) checkRow(clause string, row bind.Row) {
	for i := range row.Len() {
		k.check(types.OpGroup, clause, row.Span(i), row.Column(i).Typed())
	}
}

func (k keyChecker) check(operation, clause string, at text.RenderedSpan, key bind.Typed) {
	outcome := k.info.Dialect.Types.Resolve(operation, key.Operand(), types.Operand{})
	if outcome.Verdict != types.No {
		return
	}
	problem := bind.Problem{
		Code: diag.TypeMismatch, Severity: diag.Error, Span: at, Help: "Cast it to a type that it takes.",
		Message: clause + " can't use " + k.info.Describe(key) + " in " + k.info.Dialect.Title,
	}
	if outcome.OnRows {
		problem.Severity = diag.Warning
	}
	k.info.ReportAbout(problem, key)
}
