package bind

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// scope is one level of what an expression can name. It has one of with, frame and parameters.
type scope struct {
	outer      *scope
	with       *with
	frame      *frame
	parameters []*column
	clause     dialect.Clause
	// position is that of the CTE or the select item being bound. In ON and FROM it is the number of sources in sight.
	position int
	// hidesAliases keeps the select list out of sight, whatever the clause.
	hidesAliases bool
}

// frame is the tables and the select list of one select.
type frame struct {
	// node is nil for the tables under a PIVOT and the like.
	node    *syntax.Select
	sources []*source
	// aliases has an entry for each select item, and then for each name given elsewhere.
	aliases    []alias
	aliasIndex index
	windows    []*syntax.Window
	// unscanned is the select, until its qualified names have been looked at.
	unscanned *syntax.Select
	// output is set once the select list is bound.
	output *relation
	// scope is what the select itself stands in.
	scope *scope
	// hiddenSources and hiddenAliases say why there may be more of them.
	hiddenSources, hiddenAliases *stop
	// joining says that FROM is still being bound, and commas that it has a comma join.
	joining, commas bool
	// merges says that USING or the like made one column out of several.
	merges bool
	// stars says that some select item stands for several columns.
	stars bool
	// aggregates says that an aggregate makes the select one of groups.
	aggregates bool
	// consumed are the columns that have been read from the table under a PIVOT.
	consumed []*column
}

// source is a table of a FROM clause.
type source struct {
	*relation
	node syntax.Table
	// table is set for a table of the warehouse.
	table *Table
	// name qualifies its columns, and so does otherName.
	name, otherName name
	// title is what messages call it.
	title string
	// anyName says that a hole hides its name, and aliased that no schema may stand before it.
	anyName, aliased bool
	// element is what its bare name stands for, if not its row.
	element *column
	// absorbedBy is the position of the later source that has taken over its columns, or 0.
	// It is then found only by its name.
	absorbedBy int
	// taken are the keys that USING has taken from it.
	taken []*relation
	// offset holds the column of WITH OFFSET, which stands beside the element and is not part of alias.*.
	offset []*relation
	// notInStar keeps its columns out of a bare `*`, and filterOnly out of all but its own join's condition.
	notInStar, filterOnly bool
	cte                   *cte
	symbol                *Symbol
}

// alias is a select item or another named expression. It is bound when first needed, as some clauses
// that come before the select list may use it.
type alias struct {
	name
	expr     syntax.Expr
	written  syntax.Ident
	span     text.RenderedSpan
	position int
	column   *column
	binding  bool
	explicit bool
	// from is the table of an item that is just a qualified column.
	from *source
	// meant is what a misspelt item probably should have been.
	meant name
	// bound and busy, for a name given in a WITH, are shared by all the selects that may bind it.
	bound, busy *bool
	// aggregate and window are the last calls of those kinds in it, or in an alias that it reads.
	aggregate, window *syntax.Call
}

// scopeOver is a scope with nothing but some tables.
func (b *binder) scopeOver(outer *scope, sources ...*source) *scope {
	f := b.frames.New(frame{sources: append(b.lists.Room(len(sources)), sources...), scope: outer})
	return b.clauseScope(f, dialect.InWhere, 0)
}

func (b *binder) clauseScope(f *frame, c dialect.Clause, position int) *scope {
	return b.scopes.New(scope{outer: f.scope, frame: f, clause: c, position: position})
}

// inSight are the sources that may qualify a name.
func (s *scope) inSight() []*source {
	if s.clause&(dialect.InFrom|dialect.InOn) != 0 {
		return s.frame.sources[:s.position]
	}
	return s.frame.sources
}

// offers reports whether the columns of the source at a position can be named without it.
func (s *scope) offers(position int) bool {
	sources := s.inSight()
	src := sources[position]
	if src.filterOnly {
		return s.clause == dialect.InOn && position == len(sources)-1
	}
	return src.absorbedBy == 0 || src.absorbedBy >= len(sources)
}

// isCalled reports whether a name may qualify the columns of a source.
func (b *binder) isCalled(src *source, n name) bool {
	return b.sameTable(src.name, n) || b.sameTable(src.otherName, n)
}

// findAlias looks for a name of the select list that the scope's clause can see.
func (b *binder) findAlias(s *scope, n name, explicitOnly bool) *alias {
	if !b.seesAliases(s) {
		return nil
	}
	f := s.frame
	var found *alias
	for i := f.aliasIndex.next(n.hash, -1); i >= 0; i = f.aliasIndex.next(n.hash, i) {
		a := &f.aliases[i]
		b.spend(1)
		inSight := !a.binding && (a.explicit || !explicitOnly) && b.seesAliasAt(s, i)
		// The first alias wins, and any alias over a column that is only selected.
		if inSight && b.same(a.name, n) && (found == nil || !found.explicit) {
			found = a
		}
	}
	return found
}

func (b *binder) seesAliases(s *scope) bool {
	return !s.hidesAliases && s.clause&(b.names.AliasesIn|dialect.InOrderBy) != 0
}

func (b *binder) seesAliasAt(s *scope, position int) bool {
	return s.clause != dialect.InSelect || position < s.position || b.names.ForwardAliases
}
