package job

import (
	"regexp"
	"strconv"

	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/syntax"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// listing is a dataset's query, and the columns that a target shows of it.
type listing struct {
	query      string
	all, shown []engine.Column
}

var direction = regexp.MustCompile(`(?i)^(\s+(asc|desc))?(\s+nulls\s+(first|last))?`)

// selectInOrder selects items from a listing's query. It repeats the query's ORDER BY,
// because Trino ignores that of a subquery, as far as the keys are among the query's columns.
func (t *task) selectInOrder(items string, rows listing) string {
	selected := "select " + items + " from " + t.from(rows.query)
	if t.db.Dialect != trino.Dialect {
		return selected
	}
	query := syntax.Parse(rows.query, t.db.Dialect.Grammar).Query
	if query == nil {
		return selected
	}
	separator := " order by "
	for _, key := range query.OrderBy {
		column, found := sortedBy(key, rows.all)
		if !found {
			break
		}
		selected += separator + rowsAlias + "." + t.db.Dialect.QuoteIdent(column.Name) + direction.FindString(rows.query[key.Extent().End:])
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
