package job

import (
	"regexp"
	"strconv"
	"strings"

	"runnel/analysis/dialect"
	"runnel/analysis/sql"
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
	var keys []string
	if query := sql.Parse(rows.query, t.db.Dialect).Query; query != nil && t.db.Dialect == dialect.Trino {
		for _, key := range query.OrderBy {
			column, found := sortedBy(key, rows.all)
			if !found {
				break
			}
			keys = append(keys, rowsAlias+"."+t.db.Dialect.QuoteIdent(column.Name)+direction.FindString(rows.query[key.Extent().End:]))
		}
	}
	selected := "select " + items + " from " + t.from(rows.query)
	if len(keys) == 0 {
		return selected
	}
	return selected + " order by " + strings.Join(keys, ", ")
}

func sortedBy(key sql.Expr, columns []engine.Column) (engine.Column, bool) {
	switch key := key.(type) {
	case *sql.Name:
		return write.Find(columns, key.Parts[len(key.Parts)-1].Name)
	case *sql.Literal:
		if position, err := strconv.Atoi(key.Text); err == nil && 1 <= position && position <= len(columns) {
			return columns[position-1], true
		}
	}
	return engine.Column{}, false
}
