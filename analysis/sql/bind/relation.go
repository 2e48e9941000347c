package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/text"
)

// column is a named value. A `*` hands on the same pointer.
type column struct {
	name
	value
	flow flow
	// unsure says that the column may not be there: it is guessed, or comes from a list that may be old.
	unsure bool
	// listed says that it is in the signature of its table.
	listed bool
	// guessed says that several open relations could have it.
	guessed bool
	// keyOf is the select whose USING made it.
	keyOf *frame
	// isConstant says that it is no column but a word of the engine, or a whole row.
	isConstant bool
	// isRead says that the leaves of its flow have been touched.
	isRead bool
	// repeatReported says that it has been reported as the second column of its name in a table.
	repeatReported bool

	// The rest is for the editor.
	isParameter bool
	defined     text.RenderedSpan
	table       *Table
	namedAfter  []*column
}

// slot is a column's place in a relation.
type slot struct {
	*column
	// span is where a select list names it, or has the `*` that brings it.
	span text.RenderedSpan
	// source is its table, in the row of a FROM clause.
	source *source
	// yields says that an earlier column of its name wins, with no ambiguity.
	yields bool
}

// relation is the columns of a table or a query.
type relation struct {
	slots []slot
	index index
	// rests are where its unlisted columns may come from. With none, it is closed.
	rests []rest
	// tolerated are names that resolve quietly: what a misspelt select item meant, or another version's name for a column.
	tolerated []name
	// advisory says that it is closed only on a catalog's word.
	advisory bool
	// isJoin says that it is the row of several tables, whose slots name their sources.
	isJoin bool

	// unnamed counts the columns that the engine has numbered.
	unnamed int
	guesses map[string]*column
	stamp   int32
}

// rest is a set of columns whose names aren't known. One of table, arms and flow says where they come from.
type rest struct {
	because string
	table   *Table
	// arms each have such a column under the same name: the relation under a `*`, or the arms of a set operation.
	arms []*relation
	flow flow
	// except are names that it doesn't have.
	except []name
	// unlikely says that any other rest is the better guess.
	unlikely bool
}

func (b *binder) newRelation(width int) *relation {
	return b.relations.New(relation{slots: b.slots.Room(width), index: index{hashes: b.hashes.Room(width)}})
}

func (b *binder) add(r *relation, s slot) {
	if len(r.slots) >= MaxColumns {
		panic(tooWide)
	}
	b.spend(1)
	r.slots = append(r.slots, s)
	r.index.hashes = append(r.index.hashes, s.hash)
}

func (r *relation) closed() bool { return len(r.rests) == 0 }

func (r *relation) openBecause() string {
	if r.closed() {
		return ""
	}
	return r.rests[0].because
}

func (b *binder) open(r *relation, why *stop) {
	r.rests = append(r.rests, rest{because: why.reason, flow: b.stopped(why)})
}

func (b *binder) openRelation(why *stop) *relation {
	r := b.newRelation(0)
	b.open(r, why)
	return r
}

// inherit gives r all that from has besides its listed columns.
func (r *relation) inherit(from *relation, except []name) {
	if !from.closed() {
		r.rests = append(r.rests, from.asRest(except))
	}
	r.inheritDoubts(from)
}

// asRest is the unlisted columns of r, for a relation that hands them on.
func (r *relation) asRest(except []name) rest {
	unlikely := !slices.ContainsFunc(r.rests, func(x rest) bool { return !x.unlikely })
	return rest{because: r.openBecause(), arms: []*relation{r}, except: except, unlikely: unlikely}
}

// inheritDoubts gives r the reasons that from has not to report a name.
func (r *relation) inheritDoubts(from *relation) {
	r.advisory = r.advisory || from.advisory
	if len(r.tolerated) == 0 {
		r.tolerated = slices.Clip(from.tolerated)
	} else if len(from.tolerated) > 0 {
		r.tolerated = slices.Concat(r.tolerated, from.tolerated)
		slices.SortFunc(r.tolerated, func(x, y name) int { return strings.Compare(x.text, y.text) })
		r.tolerated = slices.Compact(r.tolerated)
	}
}

// find is the position of the first column with that name after a position that has it, or -1.
func (b *binder) find(r *relation, n name, after int) int {
	for {
		if after = r.index.next(n.hash, after); after < 0 || b.same(r.slots[after].name, n) {
			return after
		}
	}
}

func (b *binder) listed(r *relation, n name) *column {
	if i := b.find(r, n, -1); i >= 0 {
		return r.slots[i].column
	}
	return nil
}

// alike finds a listed column in any letter case.
func (r *relation) alike(n name) *column {
	if i := r.index.next(n.hash, -1); i >= 0 && r.slots[i].alike(n) {
		return r.slots[i].column
	}
	return nil
}

// member finds a column that is listed or may be among the unlisted ones. It is nil when there certainly is none.
func (b *binder) member(r *relation, n name) *column {
	if c := b.listed(r, n); c != nil {
		return c
	}
	return b.guess(r, n)
}

// guess is the column that a relation has under an unlisted name, if it has one at all.
func (b *binder) guess(r *relation, n name) *column {
	if r.closed() {
		if slices.ContainsFunc(r.tolerated, n.alike) {
			return b.unknownColumn(n, unknownStop)
		}
		return nil
	}
	if c := r.alike(n); c != nil {
		return c
	}
	key := b.Dialect.Key(n.text, n.exact)
	if r.guesses[key] == nil {
		c := b.guessAmong(r.rests, n)
		if r.guesses == nil {
			r.guesses = map[string]*column{}
		}
		r.guesses[key] = c
	}
	return r.guesses[key]
}

func (b *binder) guessAmong(rests []rest, n name) *column {
	b.spend(guessCost + len(rests))
	if len(rests) > 1 || len(rests[0].except) > 0 {
		rests = keep(rests, func(x rest) bool { return !slices.ContainsFunc(x.except, n.alike) })
		rests = prefer(rests, func(x rest) bool { return b.knownToHave(x, n) })
		rests = prefer(rests, func(x rest) bool { return !x.unlikely })
	}
	switch len(rests) {
	case 0:
		return b.unknownColumn(n, unknownStop)
	case 1:
		return b.fromRest(rests[0], n)
	}
	return b.oneOf(rests, n)
}

// oneOf is a column that any of several rests could have. Each candidate is an origin, so that nothing that
// may depend on an upstream column is missed, and a note says that only one of them is real.
func (b *binder) oneOf(rests []rest, n name) *column {
	c := b.columns.New(column{name: n, unsure: true, guessed: true})
	mark := len(b.stack)
	for _, x := range rests {
		// Asking each relation would count as a sign that it has the column.
		b.eachRest(x, func(end rest) {
			b.push(end.flow)
			if end.table != nil {
				candidate := b.tableColumn(end.table, n)
				b.push(candidate.flow)
				b.nameAfter(c, candidate)
			}
		})
	}
	b.push(b.stopped(&stop{reason: "'" + n.text + "' is in just one of several relations whose columns aren't all known"}))
	c.flow = b.collect(mark)
	return c
}

// knownToHave reports whether the query has already read that name from an open table behind x.
func (b *binder) knownToHave(x rest, n name) (known bool) {
	key := b.Dialect.Key(n.text, n.exact)
	b.eachRelation(x.arms, func(r *relation) {
		c := r.guesses[key]
		known = known || c != nil && !c.guessed
	})
	return known
}

// eachRelation visits some relations and those that their unlisted columns come from, once each.
func (b *binder) eachRelation(start []*relation, visit func(*relation)) {
	b.stamp++
	for todo := slices.Clone(start); len(todo) > 0; todo = todo[1:] {
		b.spend(1)
		if r := todo[0]; r.stamp != b.stamp {
			r.stamp = b.stamp
			visit(r)
			for _, x := range r.rests {
				todo = append(todo, x.arms...)
			}
		}
	}
}

// eachRest visits x and the rests behind it.
func (b *binder) eachRest(x rest, visit func(rest)) {
	visit(x)
	b.eachRelation(x.arms, func(r *relation) {
		for _, behind := range r.rests {
			visit(behind)
		}
	})
}

func (b *binder) fromRest(x rest, n name) *column {
	switch {
	case x.table != nil:
		return b.tableColumn(x.table, n)
	case len(x.arms) == 0:
		return b.columns.New(column{name: n, flow: x.flow, unsure: true})
	case len(x.arms) == 1:
		return cmp.Or(b.member(x.arms[0], n), b.unknownColumn(n, unknownStop))
	}
	merged := b.columns.New(column{name: n, unsure: true})
	mark := len(b.stack)
	for _, arm := range x.arms {
		if c := b.member(arm, n); c != nil {
			b.push(c.flow)
			b.nameAfter(merged, c)
		}
	}
	merged.flow = b.collect(mark)
	return merged
}

// tableColumn is an unlisted column of an open table.
func (b *binder) tableColumn(table *Table, n name) *column {
	key := tableColumnKey{table, b.Dialect.Key(n.text, n.exact)}
	if c := b.unlisted[key]; c != nil {
		return c
	}
	c := b.columns.New(column{name: n, unsure: true, table: table})
	if table.Node != "" {
		c.flow = b.flowOf(b.leaves.New(leaf{node: table.Node, column: strings.Clone(b.storedName(n))}))
	}
	if b.unlisted == nil {
		b.unlisted = map[tableColumnKey]*column{}
	}
	b.unlisted[key] = c
	return c
}

type tableColumnKey struct {
	table *Table
	name  string
}

func (b *binder) unknownColumn(n name, why *stop) *column {
	return b.columns.New(column{name: n, unsure: true, flow: b.stopped(why)})
}

func (b *binder) markRead(c *column) {
	if !c.isRead {
		c.isRead = true
		for _, o := range c.flow {
			b.touch(o.leaf)
		}
	}
}

func keep[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return !wanted(x) })
}

// prefer keeps the wanted entries, unless there are none.
func prefer[T any](list []T, wanted func(T) bool) []T {
	if len(list) > 1 {
		if kept := keep(list, wanted); len(kept) > 0 {
			return kept
		}
	}
	return list
}
