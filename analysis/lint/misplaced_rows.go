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

func init() { register(rule{Query: checkRowMakers}) }

// checkRowMakers reports unnest() and its like where one value is needed for each row.
func checkRowMakers(info *bind.Info) {
	names := info.Dialect.Structure.RowMakers
	for i := range info.Calls {
		call := &info.Calls[i]
		if names == "" || call.Tentative || call.Select == nil || !isListed(call.Node, names) {
			continue
		}
		if where := placeForOneValue(call, info.Calls[i+1:]); where != "" {
			info.Report(bind.Problem{
				Code: diag.MisplacedAggregate, Severity: diag.Error, Span: call.Node.Func.Span, Help: "Call it in FROM, or in a CTE first.",
				Message: fmt.Sprintf("%s() makes several rows, so it can't be used %s", strings.ToLower(call.Node.Func.Name), where),
			})
		}
	}
}

// placeForOneValue says where a call stands, if that is a condition or an argument that takes no rows. The calls
// around it are among the later ones.
func placeForOneValue(call *bind.Call, later []bind.Call) string {
	if banned := bans[call.Clause]; banned.clause != "" && call.Clause != dialect.InGroupBy {
		return "in " + banned.clause
	}
	for _, outer := range later {
		if outer.Select != call.Select || outer.Item != call.Item {
			break
		}
		at := slices.IndexFunc(outer.Node.Args, func(arg syntax.Expr) bool { return arg.Extent().Contains(call.Node.Span) })
		if at < 0 || outer.Tentative || outer.Function == nil {
			continue
		}
		if outer.Aggregates || outer.Node.Over != nil {
			return "inside " + describeCall(outer.Node)
		}
		if lambda, isLambda := outer.Node.Args[at].(*syntax.Lambda); isLambda && (!lambda.MaybeJSON || outer.Function.TakesLambda()) {
			return "in a lambda"
		}
	}
	return ""
}
