package affected

import (
	"slices"
	"sort"
	"strconv"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// query sums up one bound query. A select list that only computes values is left out of the sum of its rows, and
// its items count for the columns that they flow into. All the rest of the text decides rows.
type query struct {
	*summer
	compile.Variant
	info   *bind.Info
	detail *bind.Detail
	// everything is the sum of a column whose making is not known.
	everything sum
	selects    map[*syntax.Select]*bind.Select
	// apart are the selects whose lists only compute values, in the order of the text.
	apart []*syntax.Select
	sums  map[*bind.Symbol]sum
}

// newQuery gives nil for a query that can't be taken apart.
func newQuery(s *summer, variant compile.Variant, everything sum) *query {
	result := variant.Result
	if result == nil || result.Info == nil || !isWhole(variant.Output) {
		return nil
	}
	if tree := variant.Tree; tree.Recovered || tree.Shorthand || len(tree.Errors) > 0 {
		return nil
	}
	q := &query{
		summer: s, Variant: variant, info: result.Info, detail: result.Detail, everything: everything,
		selects: map[*syntax.Select]*bind.Select{}, sums: map[*bind.Symbol]sum{},
	}
	isError := func(problem bind.Problem) bool { return problem.Severity == diag.Error }
	if slices.ContainsFunc(result.Problems, isError) || len(result.Lineage.HardCoded) > 0 || q.readsUnnamedColumns() {
		return nil
	}
	for i := range q.info.Selects {
		q.selects[q.info.Selects[i].Node] = &q.info.Selects[i]
	}
	q.takeApart(variant.Tree.Query, false)
	slices.SortFunc(q.apart, func(a, b *syntax.Select) int { return int(listOf(a).Start - listOf(b).Start) })
	return q
}

func (q *query) rows() sum {
	var parts []any
	rest := q.Tree.Query.Span
	for _, sel := range q.apart {
		list := listOf(sel)
		parts = append(parts, q.spell(text.RenderedSpan{Start: rest.Start, End: list.Start}), q.selects[sel].Aggregates())
		rest.Start = list.End
		for _, item := range sel.Items {
			if isStarItem(item) {
				parts = append(parts, q.text(item.Span))
			}
		}
		for _, key := range sel.GroupBy {
			if at, isPosition := positionOf(key); isPosition {
				parts = append(parts, q.spell(sel.Items[at].Span))
			}
		}
	}
	return sumOf(parts, q.spell(rest), tablesOf(q.Output))
}

func (q *query) columns() []sum {
	sums := make([]sum, len(q.detail.Outputs))
	for i, output := range q.detail.Outputs {
		sums[i] = q.symbol(output)
	}
	return sums
}

func (q *query) reads() sum {
	return sumOf(q.text(q.Tree.Query.Span), q.named(q.Tree.Query.Span))
}

func (q *query) text(span text.RenderedSpan) string {
	return syntax.Compact(span.In(q.Output.SQL), q.Dialect.Grammar)
}

// spell sums up a piece of the query together with the columns that it names, or that a `*` in it stands for.
func (q *query) spell(span text.RenderedSpan) sum {
	parts := q.named(span)
	for _, star := range q.detail.Stars {
		if span.Contains(star.Span) {
			for _, column := range star.Columns {
				parts = append(parts, column.Name, q.symbol(column))
			}
		}
	}
	return sumOf(q.text(span), parts)
}

// named gives the sums of the columns that a piece of the query reads by name.
func (q *query) named(span text.RenderedSpan) (sums []any) {
	for _, name := range q.occurrencesIn(span) {
		switch symbol := name.Symbol; {
		case symbol.Kind != bind.ColumnSymbol || name.Role == bind.Defines:
		case name.Role == bind.Passes:
			for _, from := range symbol.NamedAfter {
				sums = append(sums, q.symbol(from))
			}
		default:
			sums = append(sums, q.symbol(symbol))
		}
	}
	return sums
}

func (q *query) occurrencesIn(span text.RenderedSpan) []bind.Occurrence {
	all := q.detail.Occurrences
	from := func(offset int32) int {
		return sort.Search(len(all), func(i int) bool { return all[i].Span.Start >= offset })
	}
	return all[from(span.Start):from(span.End)]
}

// symbol sums up how a column is computed.
func (q *query) symbol(symbol *bind.Symbol) sum {
	if known, isKnown := q.sums[symbol]; isKnown {
		return known
	}
	q.sums[symbol] = q.everything // A recursive CTE meets its own column.
	var parts []any
	if symbol.Node != "" {
		parts = append(parts, q.column(symbol.Node, symbol.Name))
	}
	if symbol.Expr != nil {
		// The same expression has other values in a select with other rows.
		at := symbol.Expr.Extent()
		parts = append(parts, q.spell(at), slices.IndexFunc(q.apart, func(sel *syntax.Select) bool { return listOf(sel).Contains(at) }))
	}
	for _, from := range slices.Concat(symbol.Parts, symbol.NamedAfter) {
		parts = append(parts, q.symbol(from))
	}
	if len(parts) > 0 {
		q.sums[symbol] = sumOf(parts...)
	}
	return q.sums[symbol]
}

func listOf(sel *syntax.Select) text.RenderedSpan {
	return sel.Items[0].Span.Cover(sel.Items[len(sel.Items)-1].Span)
}

// positionOf reads a key such as the 1 of GROUP BY 1, from 0.
func positionOf(key syntax.Expr) (at int, isPosition bool) {
	literal, isLiteral := key.(*syntax.Literal)
	if !isLiteral || literal.Kind != syntax.LitNumber {
		return 0, false
	}
	number, err := strconv.Atoi(literal.Text)
	return number - 1, err == nil
}
