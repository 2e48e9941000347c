package job

import (
	"strconv"

	"runnel/analysis/sql/syntax"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// listing is a dataset's query, and the columns that a target shows of it.
type listing struct {
	query      string
	all, shown []engine.Column
}

var (
	sortOrders  = map[syntax.SortOrder]string{syntax.Descending: " desc"}
	nullsOrders = map[syntax.NullsOrder]string{syntax.NullsFirst: " nulls first", syntax.NullsLast: " nulls last"}
)

// selectInOrder selects items from a listing's query. For an engine that ignores the ORDER BY of a subquery,
// it repeats the query's, as far as the keys are among the query's columns.
func (t *task) selectInOrder(items string, rows listing) string {
	selected := "select " + items + " from " + t.from(rows.query)
	if !t.db.IgnoresInnerOrder() {
		return selected
	}
	query := syntax.Parse(rows.query, t.db.Dialect.Grammar).Query
	if query == nil {
		return selected
	}
	separator := " order by "
	for i, key := range query.OrderBy {
		column, found := sortedBy(key, rows.all)
		if !found {
			break
		}
		selected += separator + rowsAlias + "." + t.db.Dialect.QuoteIdent(column.Name)
		selected += sortOrders[query.Directions[i].Order] + nullsOrders[query.Directions[i].Nulls]
		separator = ", "
	}
	return selected
}

func sortedBy(key syntax.Expr, columns []engine.Column) (engine.Column, bool) {
	switch key := key.(type) {
	case *syntax.Name:
		return write.Find(columns, key.Parts[len(key.Parts)-1].Name)
	case *syntax.Literal:
		if position, err := strconv.Atoi(key.Text); err == nil && 1 <= position && position <= len(columns) {
			return columns[position-1], true
		}
	}
	return engine.Column{}, false
}
