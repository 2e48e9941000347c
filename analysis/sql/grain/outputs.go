package grain

import (
	"slices"

	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// output is a column of the select's result.
type output struct {
	// name is "" for a column that can't be told by its name.
	name string
	operand
}

// outputs lists the columns that the select is known to have, in order.
func (f *frame) outputs() []output {
	row := f.row
	f.outputList = slices.Grow(f.outputList, row.Len()+8)[:row.Len()]
	outputs := f.outputList
	clear(outputs)
	items := f.Node.Items
	for position := range outputs {
		for len(items) > 1 && !items[0].Span.Contains(row.Span(position)) {
			items = items[1:]
		}
		out := &outputs[position]
		out.name = row.Column(position).Name()
		if star, isStar := items[0].Expr.(*syntax.Star); isStar {
			out.operand = f.starColumn(star, row.Table(position), out.name)
		} else if len(items[0].Aliases) == 0 && items[0].Span.Contains(row.Span(position)) {
			out.operand = f.operandOf(items[0].Expr)
		}
	}
	for repeat, first := range f.Repeats(row) {
		outputs[repeat].name, outputs[first].name = "", ""
	}
	return outputs
}

// starColumn is what a `*` brings under a name.
func (f *frame) starColumn(star *syntax.Star, from syntax.Table, name string) operand {
	for _, items := range [...][]syntax.Item{star.Replace, star.Rename} {
		if at := slices.IndexFunc(items, func(item syntax.Item) bool { return facts.Same(item.Alias.Name, name) }); at >= 0 {
			return f.operandOf(items[at].Expr)
		}
	}
	if star.Of != nil || from == nil && len(star.Qualifier) > 0 {
		return operand{}
	}
	if o, found := f.columnOf(from, name); found {
		return o
	}
	return operand{}
}

// openStars lists the open tables whose unlisted columns a `*` brings, each with that `*`.
func (f *frame) openStars() (tables []*table, stars []*syntax.Star) {
	for _, item := range f.Node.Items {
		star, isStar := item.Expr.(*syntax.Star)
		if !isStar || star.Of != nil || star.Dynamic || f.HasHole(star) {
			continue
		}
		for _, t := range f.tables {
			isMeant := len(star.Qualifier) == 0 || facts.Same(star.Qualifier[len(star.Qualifier)-1].Name, Qualifier(t.node).Name)
			if isMeant && t.isOpen() {
				tables, stars = append(tables, t), append(stars, star)
			}
		}
	}
	return tables, stars
}

// withUnlisted adds the columns that a `*` brings from an open table, as far as anything is known of them.
func (f *frame) withUnlisted(outputs []output) []output {
	tables, stars := f.openStars()
	listed := len(outputs)
	for i, t := range tables {
		names := slices.Concat(t.known.NotNull, t.known.RowNumbers)
		for column := range t.columns.all() {
			names = append(names, f.terms[column].column)
		}
		for _, name := range names {
			if t.lists(name) || f.row.Lists(name) || leavesOut(stars[i], name) {
				continue
			}
			at := slices.IndexFunc(outputs[listed:], func(out output) bool { return facts.Same(out.name, name) })
			if at < 0 {
				outputs = append(outputs, output{name, operand{table: t, column: name}})
			} else if outputs[listed+at].table != t {
				outputs[listed+at].operand = operand{}
			}
		}
	}
	return outputs
}

func leavesOut(star *syntax.Star, column string) bool {
	isNamed := func(name *syntax.Name) bool { return facts.Same(name.Parts[len(name.Parts)-1].Name, column) }
	return slices.ContainsFunc(star.Except, isNamed) || slices.ContainsFunc(star.Rename, func(item syntax.Item) bool {
		old, isName := item.Expr.(*syntax.Name)
		return isName && isNamed(old)
	})
}

// named are the terms that the select gives under a name.
type named struct {
	terms []term
	// first is parallel to terms, and again has any further names of a term.
	first facts.Names
	again []namedTerm
}

type namedTerm struct {
	term
	name string
}

func (n *named) add(t term, name string) {
	if slices.Contains(n.terms, t) {
		n.again = append(n.again, namedTerm{t, name})
	} else {
		n.terms, n.first = append(n.terms, t), append(n.first, name)
	}
}

func (n *named) namesOf(columns set) (names facts.Names) {
	for i, t := range n.terms {
		if columns.has(t) {
			names = append(names, n.first[i])
		}
	}
	return names
}

// export turns what the frame knows into facts about the names of its result.
func (f *frame) export(outputs []output) *facts.Facts {
	known := &facts.Facts{}
	var surrogates []surrogate
	for _, out := range outputs {
		switch out.expr.(type) {
		case *syntax.Cast, *syntax.Call, *syntax.Op:
			if s := f.addSpelling(out.expr); s.hashed && out.name != "" {
				surrogates = append(surrogates, surrogate{out.name, s.operands})
			}
		}
	}
	outputs = f.withUnlisted(outputs)
	columns := &f.named
	for _, out := range outputs {
		if out.name != "" {
			f.exportColumn(known, columns, out)
		}
	}
	known.NotNull = f.takeNames()
	known.Keys = f.keysOf(f.self, columns)
	known.MayBeCoarser = !f.thinned && slices.ContainsFunc(f.tables, f.blursGrain)
	known.Parts = append(f.exportSurrogates(surrogates, columns), f.exportParts(outputs, columns)...)
	known.Parts = known.Parts[:min(len(known.Parts), mostParts)]
	return known
}

// blursGrain reports whether a table may have fewer rows than its keys tell, and is not merely looked up.
func (f *frame) blursGrain(t *table) bool {
	earlier := f.tables[:slices.Index(f.tables, t)]
	return (t.narrowed || t.known.MayBeCoarser) && !closure(f.rules, rowsOf(earlier), f.notNull).has(t.row())
}

func (f *frame) exportColumn(known *facts.Facts, columns *named, out output) {
	t, isTerm := f.find(out.operand)
	if isTerm {
		columns.add(t, out.name)
	}
	if f.steps = 0; isTerm && f.notNull.has(t) || f.isNotNull(out.operand) {
		f.names = append(f.names, out.name)
	}
	if value, isConstant := f.constantOf(out.operand); isConstant {
		known.Constants = append(known.Constants, facts.Constant{Column: out.name, Value: value})
	}
	if out.table != nil && out.table.known.RowNumbers.Has(out.column) || out.expr != nil && f.isRowNumber(out.expr) {
		known.RowNumbers = append(known.RowNumbers, out.name)
	}
}

// constantOf is the text, number or boolean that an operand is in every row.
func (f *frame) constantOf(o operand) (value string, found bool) {
	if o.table != nil {
		return o.table.constant(o.column)
	}
	if cast, isCast := o.expr.(*syntax.Cast); isCast && f.keepsValue(cast) {
		o.expr = cast.Expr
	}
	literal, isLiteral := o.expr.(*syntax.Literal)
	if !isLiteral || !isPlainValue(literal) || literal.Next != nil || f.HasHole(literal) {
		return "", false
	}
	return literal.Text, true
}

// keysOf finds the smallest sets of columns that decide a row.
func (f *frame) keysOf(row term, columns *named) (keys []facts.Key) {
	add := func(found set, nullsRepeat bool, notNull set) {
		key := facts.Key{Columns: columns.namesOf(found), NullsRepeat: nullsRepeat}
		if _, because := explain(f.rules, found, notNull, row); because != nil {
			key.Because = *because
		} else {
			key.Because.What = "a select with no table"
		}
		keys = append(keys, key)
		if len(key.Columns) != 1 {
			return
		}
		// One column may stand under several names.
		for _, other := range columns.again {
			if found.has(other.term) {
				key.Columns = facts.Names{other.name}
				keys = append(keys, key)
			}
		}
	}
	// A column that no rule starts from is in no smallest key. Nor is one that a table's row does not decide in that row's.
	var starts set
	for i := range f.rules {
		starts = starts.with(f.rules[i].from)
	}
	if row != f.self {
		starts = starts.among(closure(f.rules, setOf(row), f.notNull))
	}
	terms := slices.DeleteFunc(slices.Clone(columns.terms), func(t term) bool { return !starts.has(t) })
	strict := smallestSets(terms, func(s set) bool { return closure(f.rules, s, f.notNull).has(row) })
	for _, found := range strict {
		add(found, false, f.notNull)
	}
	if !slices.ContainsFunc(f.rules, func(r rule) bool { return !f.notNull.covers(r.needs) }) {
		return keys
	}
	withValues := func(s set) set { return f.notNull.with(f.withOperands(s)) }
	for _, found := range smallestSets(terms, func(s set) bool { return closure(f.rules, s, withValues(s)).has(row) }) {
		if !slices.Contains(strict, found) {
			add(found, true, withValues(found))
		}
	}
	return keys
}

// takeNames gives the names that were gathered, in memory of their own.
func (f *frame) takeNames() (taken facts.Names) {
	taken, f.names = append(taken, f.names...), f.names[:0]
	return taken
}
