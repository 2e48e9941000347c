// Package grain infers what is known of a query's rows: its keys, its columns that are never null, and the rows that
// its joins repeat. It reads the binder's Info. As with types, unknown is allowed and wrong is not.
//
// Each select is worked out in a frame, where every value of interest is a term, and rules say which terms decide which:
// a key decides its table's row, a row its columns, and each side of an equality the other. A set of columns is a key
// if the rules lead from it to the select's own row.
package grain

import (
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// maxWidth is the most columns that a relation may have for its rows to be known, as names are found by a scan.
const maxWidth = 2048

// Result is what is known of one query.
type Result struct {
	*bind.Info
	// Joins has each join whose sides are understood. A facts.Repeat of this query holds a position in it.
	Joins []Join
	// FanOuts are the aggregates over rows that a join repeats.
	FanOuts []FanOut

	selects map[*syntax.Select]*selected
	ctes    map[*syntax.CTE]*facts.Facts
}

// selected is a select, with the calls that bear on its rows.
type selected struct {
	*bind.Select
	// calls are its aggregates and windows.
	calls     []*bind.Call
	makesRows bool
	// facts is nil until they are worked out.
	facts *facts.Facts
}

// Of works out the facts of a query, and of each select in it.
func Of(info *bind.Info) *Result {
	r := &Result{Info: info, selects: make(map[*syntax.Select]*selected, len(info.Selects)), ctes: map[*syntax.CTE]*facts.Facts{}}
	all := make([]selected, len(info.Selects))
	for i := range info.Selects {
		if all[i].Select = &info.Selects[i]; !all[i].Tentative {
			r.selects[all[i].Node] = &all[i]
		}
	}
	for i := range info.Calls {
		if call := &info.Calls[i]; !call.Tentative && r.selects[call.Select] != nil {
			r.selects[call.Select].note(call)
		}
	}
	// Inner selects come first, so a long chain of CTEs takes no deep recursion.
	for i := range all {
		r.ofSelect(all[i].Node)
	}
	return r
}

func (s *selected) note(call *bind.Call) {
	switch {
	case call.Aggregates || call.Node.Over != nil:
		s.calls = append(s.calls, call)
	case MakesRows(call):
		s.makesRows = true
	}
}

// Facts is what is known of the rows of the whole query.
func (r *Result) Facts() *facts.Facts { return r.OfQuery(r.Tree.Query) }

// OfQuery is what is known of the rows of a query in the tree.
func (r *Result) OfQuery(query *syntax.Query) *facts.Facts {
	if query == nil {
		return facts.None
	}
	known := r.ofBody(query.Body)
	limits := query.Limits
	if sel, isSelect := query.Body.(*syntax.Select); isSelect && sel.Top != nil {
		limits = []syntax.Limit{*sel.Top}
	}
	for _, limit := range limits {
		isOne := isNumber(limit.Count, "1") || limit.Kind == syntax.LimitFetch && limit.Count == nil
		if isOne && limit.Kind != syntax.LimitOffset && !limit.Percent && !limit.WithTies && !limitsEachGroup(query) {
			return &facts.Facts{Keys: []facts.Key{{Because: facts.Reason{What: "a limit of one row"}}}, NotNull: known.NotNull}
		}
	}
	return known
}

// limitsEachGroup reports whether a limit may be ClickHouse's LIMIT BY, whose keys stand among those of ORDER BY.
func limitsEachGroup(query *syntax.Query) bool {
	return len(query.Directions) > 0 && query.Directions[len(query.Directions)-1].Other
}

// OfCTE is what is known of the rows of a CTE.
func (r *Result) OfCTE(cte *syntax.CTE) *facts.Facts {
	if r.ctes[cte] == nil {
		r.ctes[cte] = facts.None // This is what it finds if it reads itself.
		r.ctes[cte] = r.withColumnList(r.OfQuery(cte.Query), cte.Query, cte.Columns)
	}
	return r.ctes[cte]
}

func (r *Result) ofBody(body syntax.Body) *facts.Facts {
	switch body := body.(type) {
	case *syntax.Select:
		return r.ofSelect(body)
	case *syntax.Query:
		return r.OfQuery(body)
	case *syntax.SetOp:
		return r.ofSetOperation(body)
	}
	return facts.None
}

func (r *Result) ofSelect(node *syntax.Select) *facts.Facts {
	s := r.selects[node]
	if s == nil {
		return facts.None
	}
	if s.facts == nil {
		s.facts = facts.None
		s.facts = r.infer(s)
	}
	return s.facts
}

// withColumnList names a query's columns by position, as t(a, b) does.
func (r *Result) withColumnList(known *facts.Facts, query *syntax.Query, names []syntax.Ident) *facts.Facts {
	if len(names) == 0 {
		return known
	}
	row, found := r.RowOf(query)
	if !found {
		return facts.None
	}
	return byPosition(known, row, len(names), func(position int) string { return names[position].Name })
}

// byPosition gives the first columns of a row other names, and forgets the rest.
func byPosition(known *facts.Facts, row bind.Row, count int, nameAt func(position int) string) *facts.Facts {
	if !row.Closed() || row.Advisory() {
		return facts.None
	}
	names := namesOf(row)
	return known.Renamed(func(column string) string {
		if position := names.Index(column); 0 <= position && position < count {
			return nameAt(position)
		}
		return ""
	})
}

func namesOf(row bind.Row) facts.Names {
	names := make(facts.Names, row.Len())
	for i := range names {
		names[i] = row.Column(i).Name()
	}
	return names
}

func isNumber(e syntax.Expr, digits string) bool {
	literal, isLiteral := e.(*syntax.Literal)
	return isLiteral && literal.Kind == syntax.LitNumber && literal.Text == digits
}
