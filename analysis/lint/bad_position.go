package lint

import (
	"fmt"
	"strconv"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

func init() { register(rule{Query: checkPositions}) }

// checkPositions reports a number in GROUP BY, ORDER BY or DISTINCT ON that is the position of no column.
func checkPositions(info *bind.Info) {
	for i := range info.Selects {
		sel := &info.Selects[i]
		if sel.Tentative {
			continue
		}
		for key := range groupKeys(sel.Node.GroupBy) {
			if _, isPosition := positionOf(key); isPosition && info.Dialect.Structure.NoGroupPositions {
				info.Report(bind.Problem{
					Code: diag.BadPosition, Severity: info.Dialect.Structure.Certainty(), Span: key.Extent(),
					Message: info.Dialect.Title + " takes no positions in GROUP BY", Help: "Write the expression again.",
				})
				break
			}
			reportConstant(info, dialect.InGroupBy, "GROUP BY", key)
			if reportPosition(info, "GROUP BY", key, sel.Output()) {
				break // Those after it are most likely too high as well.
			}
		}
		for _, key := range sel.Node.DistinctOn {
			reportPosition(info, "DISTINCT ON", key, sel.Output())
		}
	}
	for _, row := range info.Rows {
		query, isQuery := row.Node.(*syntax.Query)
		if !isQuery || row.Tentative {
			continue
		}
		for _, key := range query.OrderBy {
			reportConstant(info, dialect.InOrderBy, "ORDER BY", key)
			if reportPosition(info, "ORDER BY", key, row.Row) {
				break
			}
		}
	}
}

// reportConstant reports a key that is a string or a fraction, which is mostly a name in the wrong quotes.
func reportConstant(info *bind.Info, clause dialect.Clause, title string, key syntax.Expr) {
	structure := info.Dialect.Structure
	literal, isLiteral := key.(*syntax.Literal)
	if !isLiteral || structure.NoConstantsIn&clause == 0 {
		return
	}
	isFraction := literal.Kind == syntax.LitNumber && strings.Contains(literal.Text, ".")
	if isFraction || literal.Kind == syntax.LitString {
		info.Report(bind.Problem{
			Code: diag.BadPosition, Severity: structure.Certainty(), Span: key.Extent(),
			Message: fmt.Sprintf("%s takes no constant as a key in %s", title, info.Dialect.Title),
			Help:    "Write a column's name without these quotes, or its position.",
		})
	}
}

// reportPosition reports a key that is a position out of range, and says whether it is one.
func reportPosition(info *bind.Info, clause string, key syntax.Expr, output bind.Row) bool {
	position, isPosition := positionOf(key)
	if !isPosition || !output.Closed() || 1 <= position && position <= output.Len() {
		return false
	}
	info.Report(bind.Problem{
		Code: diag.BadPosition, Severity: certainty(output), Span: key.Extent(), Help: "Positions start at 1.",
		Message: fmt.Sprintf("%s names column %d, but the select list has %s", clause, position, count(output.Len(), "column")),
	})
	return true
}

// positionOf reads a key that is a whole number.
func positionOf(key syntax.Expr) (position int, isPosition bool) {
	literal, isLiteral := key.(*syntax.Literal)
	if !isLiteral || literal.Kind != syntax.LitNumber {
		return 0, false
	}
	position, err := strconv.Atoi(literal.Text)
	return position, err == nil
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
