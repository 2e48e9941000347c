package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkVolatileWindows}) }

// checkVolatileWindows reports random() and its like among a window's keys, where some versions of an engine refuse them.
func checkVolatileWindows(info *bind.Info) {
	refuser := info.Dialect.Structure.NoVolatileWindowKeys
	if refuser == "" {
		return
	}
	report := func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.Call); isCall && functions.VariesByRow.Of(call.Func.Name) {
			problem, _ := windowProblem(diag.Warning, call, "Select it as a column in a CTE, and name that column here.",
				"can't stand in a window's PARTITION BY or ORDER BY in %s", refuser)
			info.Report(problem)
		}
		return true
	}
	inspect := func(window *syntax.Window) {
		for _, key := range slices.Concat(window.PartitionBy, window.OrderBy) {
			syntax.Walk(key, report)
		}
	}
	for i := range info.Calls {
		if over := info.Calls[i].Node.Over; over != nil {
			inspect(over)
		}
	}
	for i := range info.Selects {
		for _, window := range info.Selects[i].Node.Windows {
			inspect(window)
		}
	}
}
