package lint

import (
	"fmt"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

func init() { register(rule{Query: checkWidths}) }

// checkWidths reports a subquery, a row or a list of names that has too many or too few columns for its place.
func checkWidths(info *bind.Info) {
	w := widths{info: info}
	// Operators come after their operands, so from the end each subquery's place is known before it is reached.
	for _, e := range slices.Backward(info.Exprs) {
		if e.Tentative {
			continue
		}
		switch node := e.Node.(type) {
		case *syntax.Op:
			w.operator(node)
		case *syntax.Query:
			if !w.placed[node] && e.Clause != dialect.InFrom && !info.Dialect.Structure.RowSubqueries {
				w.singleValue(node)
			}
		}
	}
	for _, row := range info.Rows {
		if values, isValues := row.Node.(*syntax.Values); isValues && !row.Tentative && row.Closed() {
			w.values(values)
		}
	}
	for _, sel := range info.Selects {
		if len(sel.Node.From) == 0 && !sel.Tentative && sel.Whole() && info.Dialect.Structure.StarNeedsFrom {
			w.starWithoutTable(sel.Node)
		}
	}
	for _, cte := range info.CTEs {
		if len(cte.Node.Columns) > 0 && !cte.Tentative {
			w.columnList(cte.Node.Columns, cte.Node.Query, info.Dialect.Structure.SpareCTENames)
		}
	}
	for _, source := range info.Sources {
		if derived, isDerived := source.Node.(*syntax.Derived); isDerived && len(derived.Alias.Columns) > 0 {
			w.columnList(derived.Alias.Columns, derived.Query, false)
		}
	}
}

type widths struct {
	info *bind.Info
	// placed are the subqueries that their operator has checked, or takes at any width.
	placed map[*syntax.Query]bool
}

var rowComparisons = []string{"=", "<>", "<", ">", "<=", ">=", "<=>", syntax.OpDistinctFrom, syntax.OpIs, syntax.OpIn}

func (w *widths) operator(op *syntax.Op) {
	if op.Op == syntax.OpExists || op.Op == syntax.OpUnknown {
		for _, arg := range op.Args {
			w.place(arg)
		}
		return
	}
	if len(op.Args) < 2 || op.Op != syntax.OpIn && len(op.Args) > 2 {
		return
	}
	left := op.Args[0]
	for _, right := range op.Args[1:] {
		quantified, isOp := right.(*syntax.Op)
		isSet := op.Op == syntax.OpIn && len(op.Args) == 2
		if isOp && quantified.Op == syntax.OpAny && len(quantified.Args) == 1 {
			right, isSet = quantified.Args[0], true
		}
		_, isQuery := right.(*syntax.Query)
		comparesRows := isRow(left) || isRow(right) || isQuery && isSet
		if comparesRows && slices.Contains(rowComparisons, op.Op) {
			w.place(left)
			w.place(right)
			w.compare(left, right)
		}
	}
}

func (w *widths) place(e syntax.Expr) {
	if query, isQuery := e.(*syntax.Query); isQuery {
		if w.placed == nil {
			w.placed = map[*syntax.Query]bool{}
		}
		w.placed[query] = true
	}
}

func isRow(e syntax.Expr) bool {
	op, isOp := e.(*syntax.Op)
	return isOp && op.Op == syntax.OpRow
}

func (w *widths) compare(left, right syntax.Expr) {
	leftWidth, leftSeverity := w.of(left)
	rightWidth, rightSeverity := w.of(right)
	if leftWidth == 0 || rightWidth == 0 || leftWidth == rightWidth {
		return
	}
	severity := max(leftSeverity, rightSeverity)
	// One value may be a struct, which some engines compare with several.
	for _, single := range []syntax.Expr{left, right} {
		if width, _ := w.of(single); width > 1 {
			continue
		}
		t := w.info.TypeOf(single)
		_, isName := single.(*syntax.Name)
		switch {
		case t.Known() && t.Family() != types.NoFamily && t.Family() != types.Nested:
		case t.Known() || !isName || single == right:
			return
		default:
			severity = diag.Warning // A column whose type isn't known is seldom a struct.
		}
	}
	message := fmt.Sprintf("This has %s, but is compared with %s", count(rightWidth, "value"), count(leftWidth, "value"))
	if _, isQuery := right.(*syntax.Query); isQuery {
		message = fmt.Sprintf("The subquery gives %s, but is compared with %s", count(rightWidth, "column"), count(leftWidth, "value"))
	}
	w.report(right, severity, message, "")
}

// of counts the values that an operand holds side by side, or gives 0 if that isn't known.
func (w *widths) of(e syntax.Expr) (width int, severity diag.Severity) {
	query, isQuery := e.(*syntax.Query)
	switch {
	case isQuery:
		if row, known := w.rowOf(query); known {
			return row.Len(), certainty(row)
		}
		return 0, 0
	case w.info.HasHole(e):
		return 0, 0
	case isRow(e):
		return len(e.(*syntax.Op).Args), diag.Error
	}
	return 1, diag.Error
}

// rowOf gives a subquery's columns, unless they aren't known or it packs them into one value.
func (w *widths) rowOf(query *syntax.Query) (bind.Row, bool) {
	row, isBound := w.info.RowOf(query)
	return row, isBound && row.Closed() && !packsColumns(query)
}

// packsColumns reports whether a query gives one value for each row, whatever it selects.
func packsColumns(body syntax.Body) bool {
	switch body := body.(type) {
	case *syntax.Select:
		return body.AsStruct || body.AsValue
	case *syntax.Query:
		return packsColumns(body.Body)
	case *syntax.SetOp:
		return packsColumns(body.Arms[0].Body)
	}
	return false
}

func (w *widths) singleValue(query *syntax.Query) {
	row, known := w.rowOf(query)
	if !known || row.Len() == 1 {
		return
	}
	// A function that we don't know, or one that gives a table, may take a whole query.
	takesQuery := func(call bind.Call) bool {
		return slices.Contains(call.Node.Args, syntax.Expr(query)) && (call.Function == nil || call.Function.Kind == functions.TableValued)
	}
	if !slices.ContainsFunc(w.info.Calls, takesQuery) && !hasToken(w.info, query, "for") {
		message := fmt.Sprintf("The subquery gives %s where one value is needed", count(row.Len(), "column"))
		w.report(query, certainty(row), message, "Select one column, or join the subquery instead.")
	}
}

func (w *widths) starWithoutTable(sel *syntax.Select) {
	for _, item := range sel.Items {
		if star, isStar := item.Expr.(*syntax.Star); isStar && len(star.Qualifier) == 0 && star.Of == nil {
			w.report(star, w.info.Dialect.Structure.Certainty(), "The * stands for no columns: the select has no FROM", "")
		}
	}
}

func (w *widths) values(values *syntax.Values) {
	for _, row := range values.Rows {
		if first := values.Rows[0]; len(row) != len(first) && len(row) > 0 && !w.info.HasHole(values) {
			whole := &syntax.At{Span: row[0].Extent().Cover(row[len(row)-1].Extent())}
			w.report(whole, diag.Error, fmt.Sprintf("This row has %s, but the first has %d", count(len(row), "value"), len(first)), "")
			return
		}
	}
}

// columnList checks the names of t(a, b) against the query that they are for.
func (w *widths) columnList(names []syntax.Ident, query *syntax.Query, spareAllowed bool) {
	row, known := w.rowOf(query)
	if !known || slices.ContainsFunc(names, func(name syntax.Ident) bool { return name.Hole }) {
		return
	}
	tooMany := len(names) > row.Len() && !spareAllowed
	tooFew := len(names) < row.Len() && !w.info.Dialect.Names.PartialColumnLists
	if tooMany || tooFew {
		whole := &syntax.At{Span: names[0].Span.Cover(names[len(names)-1].Span)}
		message := fmt.Sprintf("The list has %s, but the query gives %s", count(len(names), "name"), count(row.Len(), "column"))
		w.report(whole, max(certainty(row), w.info.Dialect.Structure.Certainty()), message, "")
	}
}

func (w *widths) report(at syntax.Node, severity diag.Severity, message, help string) {
	w.info.Report(bind.Problem{Code: diag.WrongWidth, Severity: severity, Span: at.Extent(), Message: message, Help: help})
}
