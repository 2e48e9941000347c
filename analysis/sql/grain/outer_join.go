package grain

import (
	"slices"
	"strings"

	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// keepUnmatched makes an outer join of an inner one. The kept side's columns in the condition decide whether a row
// has matches, so they still decide all that they did on the other side.
func (f *frame) keepUnmatched(kept, optional []*table, reads set, firstCondition int, notNullBefore set, pad func()) {
	var theirs set
	for _, t := range f.withMergedOf(optional) {
		theirs = theirs.with(t.columns).with(setOf(t.row()))
	}
	from := reads.without(theirs)
	decided := closure(f.rules, from, f.notNull).among(theirs)
	if closure(f.rules, rowsOf(kept), f.notNull).covers(rowsOf(optional)) && !decided.covers(rowsOf(optional)) {
		defer f.decides(rowsOf(kept), rowsOf(optional))
	}
	matched := f.notNull.among(theirs)
	f.forgetCondition(firstCondition, notNullBefore.with(matched))
	pad()
	f.decides(from, decided)
	f.matchedBy = append(f.matchedBy, matched.with(rowsOf(optional)))
}

// withMerged adds the keys that full joins have merged, which an outer join pads as it does a table.
func (f *frame) withMerged(tables []*table) []*table {
	for _, key := range f.usings {
		if !key.merges.isEmpty() {
			tables = append(slices.Clip(tables), key.table)
		}
	}
	return tables
}

// withMergedOf is withMerged for the left side of a join. The right side is one table, and has merged nothing.
func (f *frame) withMergedOf(side []*table) []*table {
	if side[0] != f.tables[0] {
		return side
	}
	return f.withMerged(side)
}

// forgetCondition takes back what a join's condition has added, except what its new terms bring with them.
func (f *frame) forgetCondition(firstCondition int, notNull set) {
	for i := firstCondition; i < len(f.rules); i++ {
		if !f.rules[i].always {
			f.rules[i].to = set{}
		}
	}
	for t := range f.notNull.without(notNull).all() {
		if column := f.terms[t]; column.table != nil && column.table.isNotNull(column.column) {
			notNull.add(t)
		}
	}
	f.notNull = notNull
}

// fullJoin pads both sides. Where it matches one row to one by equal columns, the merged columns are a key.
func (f *frame) fullJoin(join *syntax.Join, left []*table, right *table, on matching, oneToOne bool) {
	merged := f.newTable(nil)
	f.rules = append(f.rules, rule{from: rowsOf(f.tables), to: setOf(merged.row()), always: true})
	key := rule{to: rowsOf(f.tables), because: &facts.Reason{What: "a full join on both sides' keys"}}
	var lefts, rights, notNull set
	var keys []usingKey
	for i, pair := range on.pairs {
		a, b := f.termOf(pair[0]), f.termOf(pair[1])
		lefts.add(a)
		rights.add(b)
		// The names only keep the columns apart.
		made := usingKey{operand: operand{table: merged, column: strings.Repeat("#", i+1)}, merges: f.mergedInto(a).with(setOf(b))}
		if i < len(join.Using) {
			made.name = join.Using[i].Name
		}
		column := f.termOf(made.operand)
		key.from.add(column)
		if f.notNull.covers(setOf(a, b)) {
			notNull.add(column)
		}
		keys = append(keys, made)
	}
	matched := f.notNull.with(lefts).with(rights)
	isKey := oneToOne && on.onlyPairs && len(keys) > 0 &&
		closure(f.rules, lefts, matched).covers(rowsOf(left)) && closure(f.rules, rights, matched).has(right.row())
	f.pad(append(f.withMerged(slices.Clip(left)), right), 0, len(f.rules))
	f.usings, f.notNull = append(f.usings, keys...), f.notNull.with(notNull)
	if isKey {
		key.needs = key.from
		f.rules = append(f.rules, key)
	}
}

// mergedInto is the columns behind a term: those that a full join has merged into it, or itself.
func (f *frame) mergedInto(t term) set {
	for _, key := range f.usings {
		if merged, _ := f.find(key.operand); merged == t && !key.merges.isEmpty() {
			return key.merges
		}
	}
	return setOf(t)
}

// mergedBy finds the key of a full join that a call of COALESCE spells out.
func (f *frame) mergedBy(call *syntax.Call) (operand, bool) {
	if len(f.usings) == 0 || !functions.PicksNotNull.Of(call.Func.Name) {
		return operand{}, false
	}
	var merges set
	for _, argument := range call.Args {
		t, found := f.find(f.operandOf(argument))
		if !found {
			return operand{}, false
		}
		merges = merges.with(f.mergedInto(t))
	}
	for _, key := range slices.Backward(f.usings) {
		if key.merges == merges && !merges.isEmpty() {
			return key.operand, true
		}
	}
	return operand{}, false
}
