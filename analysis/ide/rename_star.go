package ide

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// A column that only a `*` selects has no item to take an alias. The `*` itself can give it another name.

// starBirth is a `select * from table` through which alone a query reads a table whose column keeps its name.
type starBirth struct {
	table project.ID
	// selected is the whole select, whose own clauses still see the old name.
	selected text.Location
	// column is the old name as the query spells it.
	column string
}

func (q *query) birthAtStar(read bind.Occurrence) []*birth {
	roots := read.Symbol.Roots()
	tables := slices.DeleteFunc(slices.Clone(q.Tables), func(table bind.TableUse) bool { return table.Symbol.Node != roots[0].Node })
	if len(roots) != 1 || roots[0].Node == "" || len(tables) != 1 {
		return nil
	}
	for _, cte := range q.Tree.Query.With {
		selected, isSelect := cte.Query.Body.(*syntax.Select)
		if !isSelect || len(selected.Items) != 1 || len(selected.From) != 1 || len(cte.Columns) > 0 || cte.Span.Contains(read.Span) {
			continue
		}
		if table, isName := selected.From[0].Table.(*syntax.TableName); !isName || !table.Span.Contains(tables[0].Span) {
			continue
		}
		star := selected.Items[0].Span
		// With no RENAME the column is added under its new name, which no other `*` may hand on.
		handsOn := func(other bind.Star) bool {
			return other.Span != star && (other.OpenBecause != "" || slices.Contains(other.Columns, roots[0]))
		}
		if at := q.plainStar(star); at.File != "" && (q.view.hasStarRename() || !slices.ContainsFunc(q.Stars, handsOn)) {
			born := starBirth{roots[0].Node, q.locate(cte.Span), read.Span.In(q.Output.SQL)}
			return []*birth{{Location: at, node: q.node, name: read.Symbol.Name, star: born}}
		}
	}
	return nil
}

// plainStar is the place of a `*` that the model's own SQL has, with no modifier. For anything else it is zero.
func (q *query) plainStar(span text.RenderedSpan) text.Location {
	at, exact := q.Output.Locate(span)
	isStar := slices.ContainsFunc(q.Stars, func(star bind.Star) bool { return star.Span == span })
	if exact && isStar && strings.HasSuffix(q.view.written(at), "*") && !setup.IsYAML(at.File) {
		return at
	}
	return text.Location{}
}

func (v *View) hasStarRename() bool {
	return !v.dialect.IsUnion() && !slices.Contains(v.dialect.Lacks, syntax.StarRename)
}

// outermostStar is the plain `*` of the outermost select that gives a column, or zero.
func (q *query) outermostStar(column *bind.Symbol) text.Location {
	if outermost, isSelect := q.Tree.Query.Body.(*syntax.Select); isSelect {
		for _, star := range q.Stars {
			if slices.Contains(star.Columns, column) && slices.ContainsFunc(outermost.Items, func(item syntax.Item) bool { return item.Span == star.Span }) {
				return q.plainStar(star.Span)
			}
		}
	}
	return text.Location{}
}

// afterStar is the text that makes a `*` give a column another name.
func (q *query) afterStar(from, to string) string {
	as := keywordLike("as", q.Output.SQL)
	if q.view.hasStarRename() {
		return fmt.Sprintf(" %s (%s %s %s)", keywordLike("rename", q.Output.SQL), from, as, to)
	}
	return fmt.Sprintf(", %s %s %s", from, as, to)
}
