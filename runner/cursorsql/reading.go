package cursorsql

import (
	"slices"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Reading is how the rows of a query rest on those of its inputs, as far as that decides whether a window of the
// inputs gives the same window of the result.
type Reading struct {
	// Groups says that the query sums up several rows in one, and Ranks that a row depends on others in some other way.
	Groups, Ranks bool
	// Moves says that the cursor is not just an input's column, cast or truncated: a row may leave its window.
	Moves bool
	// Converts says that the cursor is cast or truncated, which for a time with a zone goes by the connection's clock.
	Converts bool
}

var (
	aggregates = strings.Fields("count sum avg min max")
	// conversions keep a time in its place when they have this many arguments. SQLite's take more to move it.
	conversions = map[string]int{"date_trunc": 2, "datetrunc": 2, "strftime": 2, "date": 1, "datetime": 1}
)

// Read looks at a query whose cursor is to follow some columns of its inputs.
// ephemeralInputs names the inputs whose own queries are part of it.
func Read(query string, d *dialect.Dialect, cursor string, inputColumns, ephemeralInputs []string) Reading {
	tree := syntax.Parse(query, d.Grammar)
	if tree.Query == nil {
		return Reading{Groups: true, Ranks: true}
	}
	var reading Reading
	var inputQueries []text.RenderedSpan
	syntax.Walk(tree.Query, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CTE:
			name, isEphemeral := strings.CutPrefix(node.Name.Name, render.EphemeralPrefix)
			if isEphemeral && slices.Contains(ephemeralInputs, name) {
				inputQueries = append(inputQueries, node.Span)
				return false
			}
		case *syntax.Select:
			reading.Groups = reading.Groups || node.Grouped
			reading.Ranks = reading.Ranks || len(node.DistinctOn) > 0
		case *syntax.Call:
			isAggregate := slices.Contains(aggregates, strings.ToLower(node.Func.Name))
			reading.Groups = reading.Groups || isAggregate && node.Over == nil
			reading.Ranks = reading.Ranks || node.Over != nil
		}
		return true
	})
	cursorIsMadeWith := func(isIt func(syntax.Expr) bool) bool {
		mark := func(expr syntax.Expr) bool {
			at := expr.Extent().Start
			return isIt(expr) && !slices.ContainsFunc(inputQueries, func(input text.RenderedSpan) bool { return input.Start <= at && at < input.End })
		}
		return columnsMadeWith(bind.Input{Tree: tree, SQL: query, Dialect: d, Mark: mark})[bare(cursor)]
	}
	isInputColumn := func(name string) bool {
		return slices.ContainsFunc(inputColumns, func(column string) bool { return bare(column) == bare(name) })
	}
	followsInput := len(inputColumns) == 0 || isInputColumn(cursor) || cursorIsMadeWith(func(expr syntax.Expr) bool {
		name, isName := expr.(*syntax.Name)
		return isName && isInputColumn(name.Parts[len(name.Parts)-1].Name)
	})
	reading.Moves, reading.Converts = !followsInput || cursorIsMadeWith(moves), cursorIsMadeWith(converts)
	return reading
}

func bare(name string) string { return strings.ToLower(strings.Trim(name, `"`)) }

// converts and moves look at an expression itself, and not at its operands.
func converts(expr syntax.Expr) bool {
	if call, isCall := expr.(*syntax.Call); isCall {
		arguments, isConversion := conversions[strings.ToLower(call.Func.Name)]
		return isConversion && arguments == len(call.Args)
	}
	_, isCast := expr.(*syntax.Cast)
	return isCast
}

func moves(expr syntax.Expr) bool {
	switch expr := expr.(type) {
	case *syntax.Name, *syntax.Literal, *syntax.Star:
		return false
	case *syntax.Call:
		if name := strings.ToLower(expr.Func.Name); name == "min" || name == "max" {
			return expr.Over != nil
		}
	}
	return !converts(expr)
}
