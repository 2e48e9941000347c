package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkWindows}) }

// checkWindows reports an OVER that is missing, misplaced, or wrong for its function.
func checkWindows(info *bind.Info) {
	for i := range info.Calls {
		call := &info.Calls[i]
		if call.Tentative || call.Select == nil || info.HasHole(call.Node) {
			continue
		}
		problem, found := faultOfOver(info, call)
		if !found && call.Node.Over != nil {
			problem, found = faultOfWindow(info, call)
		}
		if found {
			info.Report(problem)
		}
	}
	for i := range info.Selects {
		checkQualify(info, &info.Selects[i])
		checkWindowNames(info, &info.Selects[i])
	}
}

// checkWindowNames only warns, since SQLite takes a second window of one name.
func checkWindowNames(info *bind.Info, sel *bind.Select) {
	for i, window := range sel.Node.Windows {
		isNamesake := func(other *syntax.Window) bool { return strings.EqualFold(other.Name.Name, window.Name.Name) }
		if !sel.Tentative && slices.ContainsFunc(sel.Node.Windows[:i], isNamesake) {
			info.Report(bind.Problem{
				Code: diag.BadWindow, Severity: diag.Warning, Span: window.Name.Span, Message: "The window '" + window.Name.Name + "' is defined twice",
			})
		}
	}
}

func windowProblem(severity diag.Severity, call *syntax.Call, help, format string, args ...any) (bind.Problem, bool) {
	message := strings.ToLower(call.Func.Name) + "() " + fmt.Sprintf(format, args...)
	return bind.Problem{Code: diag.BadWindow, Severity: severity, Span: call.Func.Span, Message: message, Help: help}, true
}

// faultOfOver compares a call with the kind of its function.
func faultOfOver(info *bind.Info, entry *bind.Call) (problem bind.Problem, found bool) {
	call, structure := entry.Node, info.Dialect.Structure
	switch {
	case entry.Function == nil || call.WithinGroup:
	case entry.Function.Kind == functions.Window && call.Over == nil:
		// A hole after the call may be its OVER.
		if info.HasHole(entry.Select) && isBeforeHole(info, call) {
			break
		}
		severity := structure.Certainty()
		if isListed(call, "row_number "+dialect.Ranking+" "+dialect.Offsets) {
			severity = diag.Error
		}
		return windowProblem(severity, call, "Add OVER (PARTITION BY ... ORDER BY ...).",
			"is a window function, and needs an OVER clause")
	case call.Distinct && call.Over != nil && structure.NoDistinctWindows:
		return windowProblem(structure.Certainty(), call, "Aggregate in a CTE with GROUP BY, and join that.",
			"takes no DISTINCT together with OVER in %s", info.Dialect.Title)
	case entry.Function.Kind != functions.Scalar || entry.Aggregates:
	case call.Over != nil:
		return windowProblem(structure.Certainty(), call, "Put OVER right after the aggregate or the window function.",
			"is neither an aggregate nor a window function, so it takes no OVER")
	case call.Filter != nil, call.Distinct && !structure.IgnoresDistinct && !info.Dialect.IsUnion():
		problem, found = windowProblem(structure.Certainty(), call, "", "is no aggregate, so it takes neither DISTINCT nor FILTER")
		problem.Code = diag.MisplacedAggregate
	}
	return problem, found
}

// isBeforeHole reports whether a hole follows a call, with at most comments between them.
func isBeforeHole(info *bind.Info, call *syntax.Call) bool {
	for token := range syntax.Lex(info.SQL[call.Span.End:], info.Dialect.Grammar) {
		if token.Kind == syntax.TokenComment {
			continue
		}
		token.Span.Start, token.Span.End = token.Span.Start+call.Span.End, token.Span.End+call.Span.End
		return info.HasHole(&syntax.At{Span: token.Span})
	}
	return false
}

// faultOfWindow looks at what a call's window holds, with all that it takes from named windows.
func faultOfWindow(info *bind.Info, entry *bind.Call) (bind.Problem, bool) {
	call, structure := entry.Node, info.Dialect.Structure
	window, missing := wholeWindow(call.Over, entry.Select.Windows)
	if missing.Name != "" || window.Base.Name != "" {
		return unknownWindow(missing, entry.Select), missing.Name != "" && !info.HasHole(entry.Select)
	}
	if window.Span != call.Over.Span && info.HasHole(entry.Select) {
		return bind.Problem{}, false
	}
	end := window.End
	if end == syntax.NoBound {
		end = syntax.CurrentRow
	}
	hasOffset := len(window.Frame) > 0
	switch isBuiltin := entry.Function != nil; {
	case isBuiltin && len(window.OrderBy) == 0 && isListed(call, structure.NeedOrder):
		return windowProblem(structure.Certainty(), call, "", "needs an ORDER BY in its window in %s", info.Dialect.Title)
	case window.Unit == "":
	case isBuiltin && isListed(call, structure.TakeNoFrame):
		return windowProblem(structure.Certainty(), call, "Leave the frame out.", "takes no %s clause in %s",
			strings.ToUpper(window.Unit), info.Dialect.Title)
	case window.Start == syntax.UnboundedFollowing, end == syntax.UnboundedPreceding, window.Start > end && !structure.BackwardFrames:
		return windowProblem(structure.Certainty(), call, "Write the earlier bound first.", "has a frame that starts after it ends")
	case window.Unit == "range" && hasOffset && len(window.OrderBy) != 1:
		return windowProblem(structure.Certainty(), call, "Order by one key, or use ROWS.",
			"has a RANGE with an offset, which needs exactly one key in ORDER BY")
	}
	return bind.Problem{}, false
}

// wholeWindow fills in what a window takes from those that it names, or gives a name that is not defined.
// If they name each other without end, the result still has a Base.
func wholeWindow(over *syntax.Window, named []*syntax.Window) (window syntax.Window, missing syntax.Ident) {
	window = *over
	for steps := 0; window.Base.Name != "" && steps <= len(named); steps++ {
		i := slices.IndexFunc(named, func(w *syntax.Window) bool { return strings.EqualFold(w.Name.Name, window.Base.Name) })
		if i < 0 {
			return window, window.Base
		}
		base := named[i]
		window.Span, window.Base = base.Span, base.Base
		if len(window.OrderBy) == 0 {
			window.OrderBy = base.OrderBy
		}
		if window.Unit == "" {
			window.Unit, window.Start, window.End, window.Frame = base.Unit, base.Start, base.End, base.Frame
		}
	}
	return window, syntax.Ident{}
}

func unknownWindow(name syntax.Ident, sel *syntax.Select) bind.Problem {
	problem := bind.Problem{
		Code: diag.BadWindow, Severity: diag.Error, Span: name.Span, Name: strings.Clone(name.Name),
		Message: fmt.Sprintf("No WINDOW clause of this select defines '%s'", name.Name),
	}
	for _, window := range sel.Windows {
		problem.Candidates = append(problem.Candidates, strings.Clone(window.Name.Name))
	}
	return problem
}

func checkQualify(info *bind.Info, sel *bind.Select) {
	structure, node := info.Dialect.Structure, sel.Node
	if node.Qualify == nil || sel.Tentative || !structure.QualifyNeedsWindow || info.HasHole(node) {
		return
	}
	whole := syntax.Node(node)
	if sel.Query != nil && len(sel.Query.OrderBy) > 0 {
		whole = sel.Query
	}
	isWindow := func(part syntax.Node) bool { _, is := part.(*syntax.Window); return is }
	if !hasAnyPart(whole, isWindow) {
		info.Report(bind.Problem{
			Code: diag.BadWindow, Severity: structure.Certainty(), Span: node.Qualify.Extent(),
			Message: "QUALIFY needs a window function, in itself or in the select list", Help: "Use WHERE or HAVING instead.",
		})
	}
}
