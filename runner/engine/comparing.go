package engine

import "runnel/analysis/sql/types"

// nestedPrinter is a Driver whose CAST can't turn JSON, a list, a map or a struct into text.
type nestedPrinter interface {
	NestedAsText(expression string) string
}

// AsText converts an expression of any type to text.
func (d *Database) AsText(expression string, from types.Type) string {
	switch from.Kind() {
	case types.JSON, types.Array, types.Map, types.Struct:
		if driver, prints := d.driver.(nestedPrinter); prints {
			return driver.NestedAsText(expression)
		}
	}
	return d.Cast(expression, d.TypeName(types.Text))
}

// fullJoinWriter is a Driver whose own FULL JOIN would take the square of the rows.
type fullJoinWriter interface {
	FullJoinSQL(join FullJoin) string
}

// FullJoin is a query that pairs the rows of two subqueries, and keeps those with no partner.
type FullJoin struct {
	Items, On string
	// Left and Right are in brackets. LeftIsAbsent is a condition that holds where a row has only its right side.
	Left, LeftAlias, Right, RightAlias string
	LeftIsAbsent                       string
}

// FullJoinSQL writes a FullJoin.
func (d *Database) FullJoinSQL(j FullJoin) string {
	if driver, writes := d.driver.(fullJoinWriter); writes {
		return driver.FullJoinSQL(j)
	}
	return "select " + j.Items + " from " + j.Left + " " + j.LeftAlias + " full join " + j.Right + " " + j.RightAlias + " on " + j.On
}
