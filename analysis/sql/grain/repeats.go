package grain

import (
	"slices"

	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// Keys must be certain, and a warning must be likely. So repeats are looked for with more rules than keys are:
// each condition is taken to do what it seems meant for, and a row repeats only if that still leaves it several partners.

// link is a condition that matches the rows of two tables.
type link struct {
	a, b *table
	// ofA and ofB are the columns that it reads on each side.
	ofA, ofB set
	// exact is false for a range or an OR, which people write when they mean one row to meet several, or know that it won't.
	exact bool
}

// repeat is a facts.Repeat in a frame.
type repeat struct {
	facts.Repeat
	// partner is the row that differs between the copies.
	partner term
}

// mostRepeats bounds those of one part.
const mostRepeats = 3

func (f *frame) link(a, b operand, exact bool) {
	f.links = append(f.links, link{a.table, b.table, setOf(f.termOf(a)), setOf(f.termOf(b)), exact})
}

// weigh notes what a condition of a join or of WHERE probably does.
func (f *frame) weigh(condition syntax.Expr) {
	var columns []operand
	f.eachColumn(condition, func(o operand) { columns = append(columns, o) })
	if len(columns) == 0 {
		return
	}
	op, _ := condition.(*syntax.Op)
	isEquality := op != nil && (op.Op == "=" || op.Op == syntax.OpDistinctFrom && op.Not)
	first, matches := columns[0], false
	for _, other := range columns[1:] {
		if other.table != first.table {
			matches = true
			for _, own := range columns {
				if own.table == first.table {
					f.link(own, other, isEquality)
				}
			}
		}
	}
	switch {
	case matches:
	case f.picksOne(condition, columns):
		first.table.narrowed = true
	case isEquality || op != nil && op.Op == syntax.OpIn && !op.Not && len(op.Args) == 2 && !isQuery(op.Args[1]):
		f.pinned.add(f.termOf(first))
	}
}

// likelyRules are the frame's rules, and those that its links seem meant to add. They last until the next call.
func (f *frame) likelyRules() []rule {
	rules := append(append(f.likely[:0], f.rules...), rule{to: f.pinned})
	for _, l := range f.links {
		rules = append(rules, rule{from: l.ofA, to: l.ofB}, rule{from: l.ofB, to: l.ofA})
	}
	for _, key := range f.usings {
		if merged, _ := f.find(key.operand); !key.merges.isEmpty() {
			rules = append(rules, rule{from: setOf(merged), to: key.merges})
			for column := range key.merges.all() {
				rules = append(rules, rule{from: setOf(column), to: setOf(merged)})
			}
		}
	}
	f.likely = rules
	return rules
}

// inherit takes over a repeat of a query that the table has read.
func (f *frame) inherit(t *table, p *part, known *facts.Repeat) {
	partner := f.newTerm(operand{})
	f.rules[t.parts[0].rule].to.add(partner)
	for _, cure := range known.Cures {
		f.rules = append(f.rules, rule{from: f.columnsOf(t, cure).with(setOf(p.row)), to: setOf(partner), always: true})
	}
	p.repeats = append(p.repeats, repeat{*known, partner})
}

// findRepeats notes, for each table, the others that have several rows for one of its own.
func (f *frame) findRepeats() {
	if len(f.links) == 0 {
		return
	}
	rules := f.likelyRules()
	for position, t := range f.tables {
		decided, whole := closure(rules, setOf(t.row()), everything), t.parts[0]
		for at, other := range f.tables {
			if decided.has(other.row()) || len(whole.repeats) == mostRepeats {
				continue
			}
			links := f.linksFrom(other, decided)
			if found, isLikely := f.evidence(other, links, decided); isLikely {
				found.Table, found.LookedUp, found.Optional = t.name(), at < position, at < position && t.padded
				whole.repeats = append(whole.repeats, repeat{found, other.row()})
			} else if len(links) > 0 {
				// It may well have one such row, so what is looked up from it need not repeat either.
				decided = closure(rules, decided.with(setOf(other.row())), everything)
			}
		}
	}
}

// linksFrom lists the links that match a table with terms that are decided. The table is side a of each.
func (f *frame) linksFrom(t *table, decided set) (links []link) {
	for _, l := range f.links {
		if l.b == t {
			l.a, l.b, l.ofA, l.ofB = l.b, l.a, l.ofB, l.ofA
		}
		if l.a == t && decided.covers(l.ofB) {
			links = append(links, l)
		}
	}
	return links
}

// evidence says why a table has several rows for the terms that are decided: it is matched on some of them, and has
// a known key that they don't cover.
func (f *frame) evidence(many *table, links []link, decided set) (found facts.Repeat, isLikely bool) {
	if len(many.known.Keys) == 0 || many.known.MayBeCoarser || many.narrowed {
		return found, false
	}
	var matched facts.Names
	for _, l := range links {
		if !l.exact {
			return found, false
		}
		matched, found.On = append(matched, f.namesIn(l.ofA)...), append(found.On, f.namesIn(l.ofB)...)
		found.Join = max(found.Join, l.a.join, l.b.join)
	}
	var telling []facts.Names
	for _, key := range many.known.Smallest() {
		open := f.namesIn(f.columnsOf(many, key.Columns).without(decided))
		if len(matched) == 0 || seemsCovered(many.name(), matched, open, key) {
			return found, false
		}
		// Numbering gives any table a key, which says only that the rows of a partition are several.
		if len(open) < len(key.Columns) || !slices.ContainsFunc(key.Columns, many.known.RowNumbers.Has) {
			telling = append(telling, key.Columns)
		}
	}
	if len(telling) == 0 {
		return found, false
	}
	found.By, found.Key = many.name(), telling[0]
	return found, true
}

func (f *frame) namesIn(columns set) (names facts.Names) {
	for t := range columns.all() {
		names = append(names, f.terms[t].column)
	}
	return names
}

// standing lists the repeats of a part that the select's conditions leave.
func (f *frame) standing(p *part, known set) (left []repeat) {
	if len(p.repeats) == 0 {
		return nil
	}
	decided := closure(f.likelyRules(), known.with(setOf(p.row)), everything)
	for _, r := range p.repeats {
		if !decided.has(r.partner) {
			left = append(left, r)
		}
	}
	return left
}

func (f *frame) exportRepeats(t *table, p *part, columns *named) (repeats []facts.Repeat) {
	if p.Part != nil && t.narrowed {
		return nil
	}
	for _, r := range f.standing(p, set{}) {
		rules := f.likelyRules()
		r.Cures = nil
		for _, cure := range smallestSets(columns.terms, func(s set) bool { return closure(rules, s.with(setOf(p.row)), everything).has(r.partner) }) {
			r.Cures = append(r.Cures, columns.namesOf(cure))
		}
		repeats = append(repeats, r.Repeat)
	}
	return repeats
}

func isQuery(e syntax.Expr) bool { _, is := e.(*syntax.Query); return is }
