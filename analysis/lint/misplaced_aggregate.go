package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

func init() { register(rule{Query: checkAggregatePlaces}) }

// ban is why a clause can't hold an aggregate or a window function. An empty advice allows that kind.
type ban struct{ clause, aggregateAdvice, windowAdvice string }

const (
	computeFirst = "Compute it in a CTE first."
	filterAfter  = "Compute it in a CTE, and filter on the result; or use QUALIFY where the engine has it."
)

var bans = map[dialect.Clause]ban{
	dialect.InWhere:   {"WHERE", "Move the condition to HAVING.", filterAfter},
	dialect.InOn:      {"a join's condition", computeFirst, computeFirst},
	dialect.InGroupBy: {"GROUP BY", "Take it out of GROUP BY.", "Take it out of GROUP BY."},
	dialect.InHaving:  {"HAVING", "", filterAfter},
}

// checkAggregatePlaces reports aggregates and window functions in a clause that is computed before them, or inside
// one another. They may be written there, or be reached through an alias or a position.
func checkAggregatePlaces(info *bind.Info) {
	for i := range info.Calls {
		call := &info.Calls[i]
		if call.Tentative || call.Select == nil || !call.Groups && call.Node.Over == nil {
			continue
		}
		found := misplaced{info: info, call: call.Node, at: call.Node.Func.Span, severity: kindCertainty(info, call.Node)}
		if !found.inClause(call.Place) {
			checkInnerCalls(info, call, info.Calls[:i])
		}
	}
	for i := range info.Uses {
		if item, reads := info.Uses[i].Alias(); reads && (item.Aggregate() != nil || item.Window() != nil) {
			checkAliasPlace(info, &info.Uses[i], item)
		}
	}
	for i := range info.Selects {
		checkGroupedPositions(info, &info.Selects[i])
	}
	for _, row := range info.Rows {
		if query, isQuery := row.Node.(*syntax.Query); isQuery && !row.Tentative {
			checkLimits(info, query.Limits)
		}
	}
}

func checkLimits(info *bind.Info, limits []syntax.Limit) {
	for _, limit := range limits {
		written, isCall := limit.Count.(*syntax.Call)
		foldsRows := func(call bind.Call) bool { return call.Node == written && (call.Aggregates || written.Over != nil) }
		if isCall && slices.ContainsFunc(info.Calls, foldsRows) {
			misplaced{info: info, call: written, at: written.Func.Span, severity: kindCertainty(info, written)}.report("in LIMIT", "")
		}
	}
}

// misplaced is an aggregate or a window function, as it is reached from one place.
type misplaced struct {
	info *bind.Info
	call *syntax.Call
	at   text.RenderedSpan
	// through is how that place names the call, if it is written elsewhere.
	through  string
	severity diag.Severity
}

// inClause reports the call if its clause can't hold it, and says whether it did.
func (m misplaced) inClause(place bind.Place) bool {
	banned := bans[place.Clause]
	advice := banned.aggregateAdvice
	if m.call.Over != nil {
		advice = banned.windowAdvice
	}
	// The WHERE of a pipe query is computed after the window functions in it.
	if advice == "" || m.call.Over != nil && hasToken(m.info, place.Select, "|>") {
		return false
	}
	m.report("in "+banned.clause, advice)
	return true
}

// inside reports the call if another that it stands in can't hold it.
func (m misplaced) inside(outer *bind.Call) {
	structure := m.info.Dialect.Structure
	mayNest := structure.NestedWindows || isListed(outer.Node, structure.HoldOffsets) && isListed(m.call, dialect.Offsets)
	bothWindows := outer.Node.Over != nil && m.call.Over != nil && !mayNest
	if outer.Groups && (outer.Node.WithinGroup || !hasToken(m.info, outer.Node, "group")) || bothWindows {
		// Trino takes an aggregate in the FILTER or ORDER BY of another.
		inArguments := slices.ContainsFunc(outer.Node.Args, func(arg syntax.Expr) bool { return arg.Extent().Contains(m.at) })
		if !inArguments && m.call.Over == nil {
			m.severity = diag.Warning
		}
		if m.through != "" || m.info.Dialect.IsUnion() {
			m.severity = max(m.severity, structure.Certainty())
		}
		m.report("inside "+describeCall(outer.Node), "Compute the inner one in a CTE first.")
	}
}

func (m misplaced) report(where, advice string) {
	described := describeCall(m.call)
	problem := bind.Problem{
		Code: diag.MisplacedAggregate, Severity: m.severity, Span: m.at, Help: advice,
		Message: fmt.Sprintf("T%s can't be used %s", described[1:], where),
	}
	if m.through != "" {
		problem.Message = fmt.Sprintf("%s holds %s, which can't be used %s", m.through, described, where)
		problem.Related = []bind.Note{{Span: m.call.Func.Span, Message: "called here"}}
	}
	m.info.Report(problem)
}

func describeCall(call *syntax.Call) string {
	if call.Over != nil {
		return "the window function " + strings.ToLower(call.Func.Name) + "()"
	}
	return "the aggregate " + strings.ToLower(call.Func.Name) + "()"
}

// checkInnerCalls looks at the calls in a call's brackets, which are the last of those before it.
func checkInnerCalls(info *bind.Info, outer *bind.Call, before []bind.Call) {
	for _, inner := range slices.Backward(before) {
		if inner.Tentative {
			continue
		}
		if !outer.Node.Span.Contains(inner.Node.Span) {
			return
		}
		if inner.Select == outer.Select && (inner.Groups || inner.Node.Over != nil) {
			severity := max(kindCertainty(info, inner.Node), kindCertainty(info, outer.Node))
			misplaced{info: info, call: inner.Node, at: inner.Node.Func.Span, severity: severity}.inside(outer)
		}
	}
}

func checkAliasPlace(info *bind.Info, use *bind.Use, item bind.Item) {
	if use.Tentative || use.Select == nil || !use.Select.Span.Contains(item.Expr().Extent()) {
		return
	}
	names, severity := info.Dialect.Names, diag.Error
	aliasWins := use.Clause&names.OutputsHideColumnsIn != 0 && !use.Aggregated
	if !aliasWins && info.MayBeTableColumn(use) {
		if !names.AliasesHideColumns {
			return
		}
		severity = diag.Warning // A setting makes the column win.
	}
	for _, call := range callsIn(item) {
		found := misplaced{info, call, use.Ident().Span, "'" + use.Ident().Name + "'", max(severity, kindCertainty(info, call))}
		if found.inClause(use.Place) {
			return
		}
		if !use.Aggregated && call.Over == nil {
			continue
		}
		for i := range info.Calls {
			if outer := &info.Calls[i]; outer.Select == use.Select && outer.Node.Span.Contains(found.at) {
				found.inside(outer)
			}
		}
	}
}

func checkGroupedPositions(info *bind.Info, sel *bind.Select) {
	if sel.Tentative || !sel.Output().Closed() || info.Dialect.Structure.NoGroupPositions {
		return
	}
	for key := range groupKeys(sel.Node.GroupBy) {
		position, isPosition := positionOf(key)
		if !isPosition || position < 1 || position > sel.Output().Len() {
			continue
		}
		item, isItem := sel.ItemAt(position - 1)
		if !isItem {
			continue
		}
		for _, call := range callsIn(item) {
			found := misplaced{info, call, key.Extent(), fmt.Sprintf("Column %d", position), kindCertainty(info, call)}
			found.inClause(bind.Place{Select: sel.Node, Clause: dialect.InGroupBy})
		}
	}
}

func callsIn(item bind.Item) []*syntax.Call {
	return slices.DeleteFunc([]*syntax.Call{item.Aggregate(), item.Window()}, func(call *syntax.Call) bool { return call == nil })
}

// kindCertainty is the severity of a finding that rests on what kind of function a call means. If the engine isn't
// known, only OVER and the standard's own aggregates tell that for certain.
func kindCertainty(info *bind.Info, call *syntax.Call) diag.Severity {
	isStandard := len(call.Args) == 1 && isListed(call, "count sum avg min max")
	if info.Dialect.IsUnion() && call.Over == nil && !isStandard {
		return diag.Warning
	}
	return diag.Error
}

// isListed reports whether a call is of one of some functions, whose names have spaces between them.
func isListed(call *syntax.Call, names string) bool {
	return len(call.Qualifier) == 0 && types.HasWord(names, call.Func.Name)
}

// hasToken reports whether a node's text has a word or a symbol.
func hasToken(info *bind.Info, node syntax.Node, wanted string) bool {
	written := node.Extent().In(info.SQL)
	for token := range syntax.Lex(written, info.Dialect.Grammar) {
		if strings.EqualFold(token.Span.In(written), wanted) {
			return true
		}
	}
	return false
}
