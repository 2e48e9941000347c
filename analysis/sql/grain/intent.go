package grain

import (
	"slices"
	"strings"

	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// What people mean often shows only in names. These guesses can hold a warning back. They never make one, or a key.

// words are some that a name may hold between its underscores.
type words []string

func (w words) in(name string) bool {
	for word := range strings.SplitSeq(name, "_") {
		if facts.Names(w).Has(word) {
			return true
		}
	}
	return false
}

var (
	// picking columns mark the one row that counts among several.
	picking = words(strings.Fields(`current latest last first primary main default active recent end rn rank rnk
		rownum num number index seq position version`))
	validity = words(strings.Fields("valid effective"))
	// describing columns follow from the id beside them.
	describing  = words(strings.Fields("name title label description desc symbol decimals email slug url price is first last"))
	naming      = words(strings.Fields("name iso slug email"))
	identifying = words(strings.Fields("id key sk"))
	hashedKey   = words(strings.Fields("key sk pk hash uuid uid unique surrogate"))
	// A unitValue is meant to be added up once for each use, if it is that of something in a catalogue. A ratio always is.
	unitValue = words(strings.Fields("price cost fee weight points duration size"))
	ratio     = words(strings.Fields("unit factor multiplier"))
	uses      = words(strings.Fields("item items line lines order orders sale sales usage transactions events trades transfers"))
	catalogue = words(strings.Fields("product products sku plan price item variant part supply service token symbol currency track type code"))
)

// mostGroupKeys is the length past which most of a GROUP BY must only describe the rest.
const mostGroupKeys = 4

// picksOne reports whether a condition on one table seems meant to keep one of several rows.
func (f *frame) picksOne(condition syntax.Expr, columns []operand) (picks bool) {
	if _, keepsFirst := KeepsFirst(condition); keepsFirst {
		return true
	}
	isRange := false
	syntax.Walk(condition, func(node syntax.Node) bool {
		if op, isOp := node.(*syntax.Op); isOp && op.Op == "=" {
			picks = picks || isQuery(op.Args[len(op.Args)-1]) || len(columns) > 1
		} else if isOp && (isComparison(op) || op.Op == syntax.OpBetween || op.Op == syntax.OpIs && op.Not) {
			isRange = true
		}
		return !picks
	})
	return picks || slices.ContainsFunc(columns, func(o operand) bool { return validity.in(o.column) || !isRange && picking.in(o.column) })
}

// onlyTidies reports whether an expression is a column under functions such as lower and trim.
func onlyTidies(e syntax.Expr) bool {
	call, isCall := e.(*syntax.Call)
	if !isCall || len(call.Args) != 1 || !functions.Tidies.Of(call.Func.Name) {
		return false
	}
	_, isColumn := call.Args[0].(*syntax.Name)
	return isColumn || onlyTidies(call.Args[0])
}

// seemsCovered reports whether the columns that a join matches are probably unique, though they leave part of a key open.
func seemsCovered(table string, matched, open facts.Names, key facts.Key) bool {
	// A key such as contract_id, beside a column named contract, is likely made of that column and others.
	isMadeOf := func(column string) bool { return facts.Same(column+"_id", key.Columns[0]) }
	isSurrogate := len(key.Columns) == 1 && (hashedKey.in(key.Columns[0]) || slices.ContainsFunc(matched, isMadeOf))
	isOwnID := func(column string) bool {
		thing, isID := strings.CutSuffix(strings.ToLower(column), "_id")
		thing, isNumber := strings.CutSuffix(thing, "_number")
		isOfTable := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(table), "s"), strings.TrimSuffix(thing, "s"))
		return facts.Same(column, "id") || (isID && isSurrogate || isNumber) && isOfTable
	}
	isMatchedOtherwise := func(column string) bool {
		return slices.ContainsFunc(matched, func(other string) bool { return namesSameThing(column, other) })
	}
	addsNoID := func(column string) bool { return !identifying.in(column) || isMatchedOtherwise(column) }
	restDescribes := all(open, describing.in) || key.Because.Loose && all(open, addsNoID)
	switch {
	case slices.ContainsFunc(matched, isOwnID), isSurrogate && len(matched) > 1, all(open, isMatchedOtherwise):
		return true
	case len(open) < len(key.Columns):
		return restDescribes
	}
	// None of the key is matched, as when a list of things is looked up by another of their names.
	return all(matched, naming.in) || len(open) > 1 && slices.ContainsFunc(open, isMatchedOtherwise)
}

func all(columns facts.Names, is func(string) bool) bool {
	return !slices.ContainsFunc(columns, func(column string) bool { return !is(column) })
}

// namesSameThing reports whether one name has all the words of a key's column, as step_key has those of step_id.
func namesSameThing(column, other string) bool {
	stem := slices.DeleteFunc(strings.Split(column, "_"), func(word string) bool { return word == "" || identifying.in(word) })
	otherWords := facts.Names(strings.Split(other, "_"))
	return len(stem) > 0 && facts.Names(stem).Within(otherWords) && !otherWords.Has("parent") && identifying.in(other)
}

// isPerUnit reports whether a value seems to be that of one use of a thing, such as a product's price in an order's line.
func isPerUnit(columns []operand, repeat *facts.Repeat) bool {
	isListed := catalogue.in(repeat.Table) || slices.ContainsFunc(repeat.On, catalogue.in)
	return (repeat.LookedUp || uses.in(repeat.By)) && slices.ContainsFunc(columns, func(o operand) bool {
		return ratio.in(o.column) || isListed && unitValue.in(o.column)
	})
}
