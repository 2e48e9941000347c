package cursorsql

import (
	"slices"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// These words give another value in another run, as functions or bare.
var (
	dayWords    = strings.Fields(`today current_date`)
	momentWords = strings.Fields(`now current_time current_timestamp localtime localtimestamp current_localtimestamp
		get_current_timestamp get_current_time clock_timestamp statement_timestamp transaction_timestamp timeofday getdate sysdate`)
	volatileWords = slices.Concat(dayWords, momentWords, strings.Fields(`txid_current current_user session_user`))
)

// ClockPart is how much of the clock an expression reads.
type ClockPart uint8

// The parts.
const (
	NoClock ClockPart = iota
	Day
	Moment
)

// ReadsClock looks at an expression itself, and not at its operands.
func ReadsClock(expr syntax.Expr) ClockPart {
	var word string
	switch expr := expr.(type) {
	case *syntax.Name:
		word = expr.Parts[0].Name
	case *syntax.Call:
		word = expr.Func.Name
	case *syntax.Literal:
		if expr.Text == "now" {
			return Moment
		}
	}
	switch word = strings.ToLower(word); {
	case slices.Contains(dayWords, word):
		return Day
	case slices.Contains(momentWords, word):
		return Moment
	}
	return NoClock
}

// Volatile names, in lower case, the columns of a query that may differ when the same input row is read again:
// those from the clock, chance, a template's hole or a window function, which sees the other rows of the run.
func Volatile(query string, d *dialect.Dialect) map[string]bool {
	return columnsMadeWith(bind.Input{Tree: syntax.Parse(query, d.Grammar), SQL: query, Dialect: d, Mark: isVolatile})
}

// columnsMadeWith names, in lower case, the columns whose values come from an expression that the input marks.
func columnsMadeWith(input bind.Input) map[string]bool {
	result := bind.Bind(input)
	marked := map[string]bool{}
	for i, column := range result.Signature.Columns {
		if result.Lineage.Columns[i].Marked {
			marked[strings.ToLower(column.Name)] = true
		}
	}
	return marked
}

// isVolatile looks at an expression itself, and not at its operands.
func isVolatile(expr syntax.Expr) (volatile bool) {
	switch expr := expr.(type) {
	case *syntax.Name:
		last := expr.Parts[len(expr.Parts)-1]
		return last.Hole || slices.Contains(volatileWords, strings.ToLower(last.Name))
	case *syntax.Call:
		return expr.Over != nil || functions.VariesByRow.Of(expr.Func.Name) || slices.Contains(volatileWords, strings.ToLower(expr.Func.Name))
	case *syntax.Literal:
		_, hasHole := text.FindHole(expr.Text)
		return hasHole || expr.Text == "now" // As in SQLite's datetime('now').
	case *syntax.Hole:
		return true
	case *syntax.Query:
		// The value of a subquery depends on its conditions too.
		syntax.Walk(expr, func(node syntax.Node) bool {
			inner, isExpr := node.(syntax.Expr)
			_, isQuery := node.(*syntax.Query)
			volatile = volatile || isExpr && !isQuery && isVolatile(inner)
			return !volatile
		})
	}
	return volatile
}
