package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

func init() { register(rule{Query: checkArguments}) }

// checkArguments reports what is wrong with a call whose arguments have the right types.
func checkArguments(info *bind.Info) {
	for i := range info.Calls {
		call := &info.Calls[i]
		if call.Tentative || call.Function == nil || info.HasHole(call.Node) {
			continue
		}
		if call.Aggregates {
			checkWithinGroup(info, call)
		}
		for _, demand := range call.Function.Demands {
			if demand.Position < len(call.Node.Args) && !info.Reported(diag.WrongArguments, call.Node) {
				checkDemand(info, call.Node, demand)
			}
		}
	}
}

func checkDemand(info *bind.Info, call *syntax.Call, demand functions.Demand) {
	argument := call.Args[demand.Position]
	if _, isNamed := argument.(*syntax.Named); isNamed || demand.Kind != types.Unknown && info.TypeOf(argument).Kind() != demand.Kind {
		return
	}
	problem := func(at syntax.Node, fault string) bind.Problem {
		message := fmt.Sprintf("Argument %d of '%s' %s", demand.Position+1, call.Func.Name, fault)
		return bind.Problem{Code: diag.WrongArguments, Severity: callCertainty(info), Span: at.Extent(), Message: message}
	}
	if demand.Constant && readsColumn(info, argument) {
		info.Report(problem(argument, "must be a constant in "+info.Dialect.Title+", and can't read a column"))
		return
	}
	values := []syntax.Expr{argument}
	if array, isOp := argument.(*syntax.Op); isOp && array.Op == syntax.OpArray {
		values = array.Args
	}
	for _, e := range values {
		typed := info.TypedExpr(e)
		operand := typed.Operand()
		literal, isLiteral := e.(*syntax.Literal)
		switch {
		case demand.NotNull && isNull(e):
			info.Report(problem(e, "can't be NULL"))
		case demand.Check == nil, operand.Literal == types.StringLiteral && (!isLiteral || literal.Next != nil):
		case demand.Check(operand) != "":
			found := problem(e, demand.Check(operand))
			if operand.Literal == types.NotLiteral {
				found.Message += ": " + info.Describe(typed)
			}
			if demand.OnRows {
				found.Severity = diag.Warning
			}
			info.ReportAbout(found, typed)
		}
	}
}

// callCertainty is the severity of a fault in a call of a built-in function, which only the engine itself can confirm.
func callCertainty(info *bind.Info) diag.Severity {
	if table := info.Dialect.Functions; table.FromManual || table.IsUnion() {
		return diag.Warning
	}
	return diag.Error
}

// readsColumn reports whether an expression certainly reads a column of a table, outside any call or subquery,
// which the engine might fold to a constant.
func readsColumn(info *bind.Info, e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Name:
		use := info.UseOf(e)
		return use != nil && use.Owner != nil && !info.MayBeOther(use)
	case *syntax.Cast:
		return readsColumn(info, e.Expr)
	case *syntax.Op:
		return slices.ContainsFunc(e.Args, func(operand syntax.Expr) bool { return readsColumn(info, operand) })
	}
	return false
}

// checkWithinGroup reports a WITHIN GROUP that is missing, or that the aggregate does not take.
func checkWithinGroup(info *bind.Info, call *bind.Call) {
	node, function := call.Node, call.Function
	problem := bind.Problem{Code: diag.WrongArguments, Severity: callCertainty(info), Span: node.Func.Span}
	switch name := strings.ToLower(node.Func.Name); {
	case !node.WithinGroup && len(node.OrderBy) == 0 && function.NeedsOrder():
		problem.Message, problem.Help = name+"() needs WITHIN GROUP", "Write WITHIN GROUP (ORDER BY x) after it, where x has the values."
	case node.WithinGroup && info.Dialect.Structure.OnlyOrderedSetsWithinGroup && function.Kind == functions.Aggregate && !function.TakesOrder():
		problem.Message, problem.Help = name+"() takes no WITHIN GROUP in "+info.Dialect.Title, "Write ORDER BY inside the call's brackets."
	default:
		return
	}
	if info.Dialect.Functions.Overloadable {
		problem.Severity = diag.Warning
	}
	// A hole after the call may be its WITHIN GROUP.
	if !info.Dialect.IsUnion() && !isBeforeHole(info, node) {
		info.Report(problem)
	}
}
