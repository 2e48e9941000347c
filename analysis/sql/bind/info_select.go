package bind

import (
	"slices"

	"runnel/analysis/sql/syntax"
)

// Select is a select and what it gives.
type Select struct {
	Node *syntax.Select
	// Query is the query whose body it is, and whose ORDER BY sees its tables. It is nil for an arm of a set operation.
	Query *syntax.Query
	// Tentative is as in Place.
	Tentative        bool
	frame            *frame
	firstUse, endUse int
}

// Output is the row of the select list.
func (s *Select) Output() Row { return Row{s.frame.output} }

// Item is the entry of the select list at a position.
func (s *Select) Item(position int) Item { return Item{&s.frame.aliases[position]} }

// Aggregates reports whether an aggregate makes it a select of groups, with or without GROUP BY.
func (s *Select) Aggregates() bool { return s.frame.aggregates }

// Whole reports whether all its tables and the names of all its items are known: no hole hides any.
func (s *Select) Whole() bool { return s.frame.hiddenSources == nil && s.frame.hiddenAliases == nil }

// Merges reports whether USING or the like makes one column out of those of several tables.
func (s *Select) Merges() bool { return s.frame.merges }

// ItemAt finds the item that makes the output column at a position. There is none for a column of a `*`.
func (s *Select) ItemAt(position int) (item Item, found bool) {
	f := s.frame
	if !f.stars {
		return s.Item(position), true
	}
	output := f.output.slots[position]
	i := slices.IndexFunc(f.aliases, func(a alias) bool { return a.column == output.column })
	return s.Item(max(i, 0)), i >= 0
}

// ItemsNamed lists the items that have a name, in any letter case.
func (s *Select) ItemsNamed(written string) []Item {
	var items []Item
	f, n := s.frame, newName(written, false)
	for i := f.aliasIndex.next(n.hash, -1); i >= 0; i = f.aliasIndex.next(n.hash, i) {
		if f.aliases[i].alike(n) {
			items = append(items, s.Item(i))
		}
	}
	return items
}

// UsesIn lists the uses in a select, with those of its subqueries.
func (info *Info) UsesIn(s *Select) []Use { return info.Uses[s.firstUse:s.endUse] }

// Item is an entry of a select list, or an expression that has a name in the same way.
type Item struct{ alias *alias }

// Position is as Place.Item.
func (i Item) Position() int { return i.alias.position }

// Expr is what it computes.
func (i Item) Expr() syntax.Expr { return i.alias.expr }

// HasAlias reports whether the query gives it a name.
func (i Item) HasAlias() bool { return i.alias.explicit }

// Column is the column that it makes. It is the zero Value for a `*`.
func (i Item) Column() Value { return Value{i.alias.column} }

// Aggregate is a call in it that folds the rows of a group, or nil. It may be in an alias that the item reads.
func (i Item) Aggregate() *syntax.Call { return i.alias.aggregate }

// Window is a call in it that has an OVER, or nil. It may be in an alias that the item reads.
func (i Item) Window() *syntax.Call { return i.alias.window }

// MayBeTableColumn reports whether a table in sight of a name has a column of that name, or may have one.
func (info *Info) MayBeTableColumn(use *Use) bool {
	n := nameOf(use.Ident())
	for f := use.frame; f != nil; f = f.around() {
		mayHave := func(src *source) bool { return !src.closed() || src.advisory || src.alike(n) != nil }
		if f.hiddenSources != nil || slices.ContainsFunc(f.sources, mayHave) {
			return true
		}
	}
	return false
}

// MayBeOther reports whether a name that was taken for a column of an open table may be something else: a column of
// another such table or of an outer query, or a word of the engine.
func (info *Info) MayBeOther(use *Use) bool {
	b, c := info.binder, use.Column.column
	if c.guessed {
		return true
	}
	if !c.unsure || use.Table != nil {
		return false
	}
	mayBeWord := b.isPseudo(c.name) || b.isVariable(c.name) || c.exact
	return mayBeWord || b.hasOuterTables(use.frame) || use.Column.Unknown()
}

// around is the frame of the select that this one stands in, or nil.
func (f *frame) around() *frame {
	for s := f.scope; s != nil; s = s.outer {
		if s.frame != nil {
			return s.frame
		}
	}
	return nil
}
