package compile

import (
	"slices"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// fitApproximations makes the tree mean what the approximated macros do, before it is bound.
func fitApproximations(tree *syntax.Tree, output *render.Output) {
	// An approximation may use syntax that the engine lacks.
	tree.Refusals = slices.DeleteFunc(tree.Refusals, func(e syntax.Error) bool { return len(approximationsAt(output, e.Span)) > 0 })
	if tree.Query == nil {
		return
	}
	syntax.Walk(tree.Query, func(n syntax.Node) bool {
		if query, isSelect := n.(*syntax.Select); isSelect && joinsTables(query) {
			narrowStars(query, output)
		}
		return true
	})
}

// approximationsAt lists those that may have written some SQL. One call in a loop makes several.
func approximationsAt(output *render.Output, span text.RenderedSpan) []render.Approximation {
	at, exact := output.Locate(span)
	return slices.DeleteFunc(slices.Clone(output.Approximations), func(a render.Approximation) bool {
		return exact || !at.Span.Contains(a.Call.Span)
	})
}

func joinsTables(query *syntax.Select) bool {
	if len(query.From) != 1 {
		return len(query.From) > 1
	}
	_, isJoinInBrackets := query.From[0].Table.(*syntax.Nested)
	return isJoinInBrackets
}

// narrowStars ties each `*` that stands for dbt_utils.star to the one table that the macro was given.
// If that is none of the select's own, as when a CTE lies between, its columns are unknown.
func narrowStars(query *syntax.Select, output *render.Output) {
	for i := range query.Items {
		star, isStar := query.Items[i].Expr.(*syntax.Star)
		if !isStar || star.Qualifier != nil || star.Of != nil {
			continue
		}
		asterisk := text.RenderedSpan{Start: star.Span.Start, End: star.Span.Start + 1}
		calls := slices.DeleteFunc(approximationsAt(output, asterisk), func(a render.Approximation) bool { return a.StarOf == "" })
		if len(calls) == 0 {
			continue
		}
		names := namesOfStarred(query, output.SQL, calls)
		if len(names) != 1 {
			query.Items[i].Expr = &syntax.Hole{At: star.At, Index: len(output.Holes)}
			output.Holes = append(output.Holes, "the columns of "+calls[0].StarOf+" are not all known")
			continue
		}
		names[0].Span = asterisk
		star.Qualifier = names
	}
}

// namesOfStarred lists what a select calls the tables that some calls of dbt_utils.star were given.
func namesOfStarred(query *syntax.Select, sql string, calls []render.Approximation) (names []syntax.Ident) {
	for _, join := range query.From {
		table, isName := join.Table.(*syntax.TableName)
		switch {
		case !isName || !slices.ContainsFunc(calls, func(a render.Approximation) bool { return a.StarOf == table.NameSpan.In(sql) }):
		case table.Alias.Name.Name != "":
			names = append(names, table.Alias.Name)
		default:
			names = append(names, table.Parts[len(table.Parts)-1])
		}
	}
	return names
}
