package grain

import (
	"slices"
	"strings"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// Join is a join, and how many rows meet in it.
type Join struct {
	Node *syntax.Join
	// ToOne says that a row on the left meets one on the right at most, and FromOne the reverse.
	ToOne, FromOne bool
	// Keyed says that both sides have a known key, so that "many" is more than "not known to be one".
	Keyed bool
}

// Cardinality is such as "many to one", or "" where too little is known.
func (j Join) Cardinality() string {
	word := map[bool]string{true: "one", false: "many"}
	if !j.ToOne && !j.FromOne && !j.Keyed {
		return ""
	}
	return word[j.FromOne] + " to " + word[j.ToOne]
}

// Span covers a join's keywords and its table.
func (j Join) Span() text.RenderedSpan {
	if j.Node.Keywords.End == 0 {
		return j.Node.Table.Extent()
	}
	return j.Node.Keywords.Cover(j.Node.Table.Extent())
}

// usingKey is the one column that USING, or a full join's COALESCE, makes of several.
type usingKey struct {
	// name is "" for a full join with ON.
	name string
	operand
	// merges are the columns of which it is the first that has a value, in a full join.
	merges set
}

// from adds the tables of the FROM clause.
func (f *frame) from() {
	for i := range f.Node.From {
		join := &f.Node.From[i]
		source := f.SourceOf(join.Table)
		_, isNested := join.Table.(*syntax.Nested)
		switch {
		case join.Kind == syntax.JoinSemi || join.Kind == syntax.JoinAnti:
			// It only filters.
		case source == nil || isNested || join.Natural || join.Kind == syntax.JoinRightSemi || join.Kind == syntax.JoinRightAnti:
			f.lost = true
			return
		case i == 0:
			f.tables = append(f.tables, f.newTable(source))
		default:
			f.join(join, source)
		}
	}
}

func (f *frame) join(join *syntax.Join, source *bind.Source) {
	left, firstRule := f.tables, len(f.rules)
	right := f.newTable(source)
	right.join, f.tables = len(f.Joins), append(f.tables, right)
	lateral := f.isLateral(join.Table)
	if lateral {
		f.holdForEachRow(left, right, firstRule)
	}
	// The condition's rules hold for the rows that match, so an outer join takes them back.
	firstCondition, notNull := len(f.rules), f.notNull
	on := f.joinCondition(join, left, right)
	if join.Asof || f.takesAnyMatch(join) {
		f.decides(rowsOf(left), setOf(right.row()))
		right.narrowed = true
	}
	met := Join{
		Node: join, Keyed: len(right.known.Keys) > 0 && slices.ContainsFunc(left, func(t *table) bool { return len(t.known.Keys) > 0 }),
		ToOne:   closure(f.rules, rowsOf(left), f.notNull).has(right.row()),
		FromOne: closure(f.rules, setOf(right.row()), f.notNull).covers(rowsOf(left)),
	}
	f.Joins = append(f.Joins, met)
	switch join.Kind {
	case syntax.JoinLeft:
		if lateral || !on.decided {
			on.reads = on.reads.with(rowsOf(left))
		}
		f.keepUnmatched(left, []*table{right}, on.reads, firstCondition, notNull, func() {
			if lateral {
				firstRule = firstCondition // For one row on the left, there are either matches or nulls.
			}
			f.pad([]*table{right}, firstRule, firstCondition)
		})
	case syntax.JoinRight:
		if !on.decided {
			on.reads.add(right.row())
		}
		f.keepUnmatched([]*table{right}, left, on.reads, firstCondition, notNull, func() { f.pad(f.withMerged(left), 0, firstRule) })
	case syntax.JoinFull, syntax.JoinPositional:
		f.forgetCondition(firstCondition, notNull)
		f.fullJoin(join, left, right, on, met.ToOne && met.FromOne)
	}
}

// isLateral reports whether a table may read the columns of those before it.
func (f *frame) isLateral(written syntax.Table) bool {
	if _, isName := written.(*syntax.TableName); isName {
		return false
	}
	span := written.Extent()
	return slices.ContainsFunc(f.UsesIn(f.Select), func(use bind.Use) bool {
		return span.Contains(use.Parts[0].Span) && (use.Owner == f.Node || use.Table == nil && f.seesOuterTables(written))
	})
}

func (f *frame) seesOuterTables(written syntax.Table) bool {
	subquery, isDerived := written.(*syntax.Derived)
	return !isDerived || subquery.Lateral
}

// holdForEachRow weakens the rules of a lateral table, whose facts hold only among its rows for one row on the left.
func (f *frame) holdForEachRow(left []*table, right *table, firstRule int) {
	for i := firstRule; i < len(f.rules); i++ {
		if !f.rules[i].always {
			f.rules[i].from = f.rules[i].from.with(rowsOf(left))
		}
	}
	if function, isFunction := right.node.(*syntax.TableFunc); isFunction && function.Offset.Name != "" {
		f.decides(rowsOf(left).with(f.columnsOf(right, facts.Names{function.Offset.Name})), setOf(right.row()))
	}
}

// takesAnyMatch reports whether a join is ClickHouse's LEFT ANY JOIN or its like.
func (f *frame) takesAnyMatch(join *syntax.Join) bool {
	words := facts.Names(strings.Fields(join.Keywords.In(f.SQL)))
	return len(words) > 1 && words.Has("any") && (join.Kind == syntax.JoinLeft || join.Kind == syntax.JoinInner)
}

// matching is what a join's condition does.
type matching struct {
	// reads are the columns in it, and decided says that they alone settle whether two rows match.
	reads   set
	decided bool
	// pairs are the columns that it finds equal, the left one first, and onlyPairs says that it asks nothing else.
	pairs     [][2]operand
	onlyPairs bool
}

func (f *frame) joinCondition(join *syntax.Join, left []*table, right *table) matching {
	on := matching{decided: true, onlyPairs: true}
	for _, name := range join.Using {
		before, found := f.columnAmong(left, name.Name)
		after := operand{table: right, column: name.Name}
		if !found || name.Hole {
			f.lost = true
			break
		}
		f.equal(before, after)
		f.link(before, after, true)
		on.pairs, on.reads = append(on.pairs, [2]operand{before, after}), on.reads.with(setOf(f.termOf(before), f.termOf(after)))
		if join.Kind == syntax.JoinRight {
			before = after
		}
		f.usings = append(f.usings, usingKey{name: name.Name, operand: before})
	}
	if join.On == nil {
		return on
	}
	on.decided = f.eachColumn(join.On, func(column operand) { on.reads.add(f.termOf(column)) })
	for condition := range conjuncts(join.On) {
		a, b, isEquality := f.equality(condition)
		if a.table == right {
			a, b = b, a
		}
		if isEquality && a.table != nil && a.table != right && b.table == right {
			on.pairs = append(on.pairs, [2]operand{a, b})
		} else {
			on.onlyPairs = false
		}
	}
	f.filter(join.On, true)
	return on
}
