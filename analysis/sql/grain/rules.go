package grain

import (
	"slices"

	"runnel/analysis/sql/grain/facts"
)

// rule says that rows which agree in some terms agree in others.
type rule struct {
	from, to set
	// needs are terms that must not be null for it to hold.
	needs set
	// always says that it follows from what the terms are, so that no outer join can break it.
	always bool
	// because is set where the rule is a key's.
	because *facts.Reason
}

func (f *frame) decides(from, to set) { f.rules = append(f.rules, rule{from: from, to: to}) }

// closure is all that some terms decide, in the rows where those of notNull have values.
func closure(rules []rule, known, notNull set) set {
	known, _ = explain(rules, known, notNull, 0)
	return known
}

// explain is closure, and finds the reason of the rule that leads to a goal, or else of the first key on the way.
func explain(rules []rule, known, notNull set, goal term) (_ set, because *facts.Reason) {
	for grew := true; grew; {
		grew = false
		for i := range rules {
			r := &rules[i]
			// Most selects have only terms of the first word, so it settles most rules.
			if r.from[0]&^known[0] != 0 || known.covers(r.to) || !known.covers(r.from) || !notNull.covers(r.needs) {
				continue
			}
			if r.because != nil && (because == nil || r.to.has(goal) && !known.has(goal)) {
				because = r.because
			}
			known, grew = known.with(r.to), true
		}
	}
	return known, because
}

// everything is for a closure that gives nulls the benefit of the doubt.
var everything = set{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

// pad mends the rules in a range for an outer join, which adds rows where all the columns of some tables are null.
func (f *frame) pad(tables []*table, first, end int) {
	var columns set
	for _, t := range tables {
		t.padded, columns = true, columns.with(t.columns)
	}
	// Such a column is null only in the new rows, so it tells them from the old.
	telling := f.notNull.among(columns)
	for i := first; i < end; i++ {
		switch r := &f.rules[i]; {
		case r.always:
		case r.from.meets(f.expressions) || !r.from.meets(columns):
			r.to = set{}
		case !r.from.meets(telling):
			r.needs = r.needs.with(r.from.among(columns))
		default:
			r.needs = r.needs.without(telling)
		}
	}
	f.notNull = f.notNull.without(columns).without(f.expressions)
}

// mostKeys bounds the search for a relation's keys, of which there can be very many.
const mostKeys = 6

// smallestSets finds subsets of some terms that pass a test, and that would fail it with any term less.
// It keeps the terms that come first where it can. Any superset of a set that passes must pass too.
func smallestSets(terms []term, passes func(set) bool) (found []set) {
	shrink := func(s set) {
		if len(found) >= mostKeys || slices.ContainsFunc(found, s.covers) || !passes(s) {
			return
		}
		for _, t := range slices.Backward(terms) {
			if less := s.without(setOf(t)); less != s && passes(less) {
				s = less
			}
		}
		found = append(found, s)
	}
	all := setOf(terms...)
	shrink(all)
	// Another set must lack a term of each of those that are found.
	rest := all
	for i := 0; i < len(found); i++ {
		for t := range found[i].all() {
			shrink(rest.without(setOf(t)))
		}
		rest = rest.without(found[i])
	}
	return found
}
