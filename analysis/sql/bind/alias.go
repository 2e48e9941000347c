package bind

import (
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

func (b *binder) declareAliases(f *frame, sel *syntax.Select, q *syntax.Query) {
	f.aliases, f.aliasIndex.hashes = b.aliases.Room(len(sel.Items)), b.hashes.Room(len(sel.Items))
	f.windows = sel.Windows
	for i := range sel.Items {
		item := &sel.Items[i]
		a := alias{expr: item.Expr, written: item.Alias, span: item.Span, explicit: item.Alias.Name != ""}
		if !a.explicit {
			a.written = b.implicitName(item.Expr)
		}
		if a.hasHiddenName() {
			f.hiddenAliases = b.holeIn(item)
		}
		f.declare(a)
	}
	if sel.OpenItems && f.hiddenAliases == nil {
		f.hiddenAliases = b.holeIn(sel)
	}
	if b.names.InlineAliases {
		b.declareInlineAliases(f, sel, q)
	}
}

// hasHiddenName reports whether a hole is the item's name, or stands for the whole item.
func (a *alias) hasHiddenName() bool { return a.written.Hole || !a.explicit && isHole(a.expr) }

// readEqualsAsAliases turns each select item a = b into b AS a, unless a is a known column.
func (b *binder) readEqualsAsAliases(f *frame) {
	for i := range f.node.Items {
		a := &f.aliases[i]
		equals, isOp := a.expr.(*syntax.Op)
		if a.explicit || !isOp || equals.Op != "=" || len(equals.Args) != 2 {
			continue
		}
		left, isName := equals.Args[0].(*syntax.Name)
		if isName && len(left.Parts) == 1 && !b.isListed(b.clauseScope(f, dialect.InSelect, i), nameOf(left.Parts[0])) {
			a.expr, a.written, a.name, a.explicit = equals.Args[1], left.Parts[0], nameOf(left.Parts[0]), true
			f.aliasIndex = index{hashes: f.aliasIndex.hashes}
			f.aliasIndex.hashes[i] = a.hash
		}
	}
}

func (f *frame) declare(a alias) {
	a.name, a.position = nameOf(a.written), len(f.aliases)
	f.aliases = append(f.aliases, a)
	f.aliasIndex.hashes = append(f.aliasIndex.hashes, a.hash)
}

// declareInlineAliases adds ClickHouse's names for expressions: those inside the select, and those of each WITH around it.
func (b *binder) declareInlineAliases(f *frame, sel *syntax.Select, q *syntax.Query) {
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Query:
			return false
		case *syntax.Call:
			return !structMakers.has(nameOf(node.Func))
		case *syntax.Named:
			if node.As {
				f.declare(alias{expr: node.Expr, written: node.Name, span: node.Span, explicit: true, bound: new(true)})
			}
		}
		return true
	}
	syntax.Walk(sel, visit)
	if q != nil {
		for _, key := range q.OrderBy {
			syntax.Walk(key, visit)
		}
	}
	for s := f.scope; s != nil; s = s.outer {
		if s.with == nil {
			continue
		}
		b.spend(len(s.with.query.Scalars) * guessCost)
		for i, scalar := range s.with.query.Scalars {
			if !s.with.scalarBinding[i] {
				f.declare(alias{
					expr: scalar.Expr, written: scalar.Name, span: scalar.Span, explicit: true,
					bound: &s.with.scalarBound[i], busy: &s.with.scalarBinding[i],
				})
				syntax.Walk(scalar.Expr, visit)
			}
		}
	}
}

// aliasColumn binds a select item, or another named expression, unless that has been done.
func (b *binder) aliasColumn(f *frame, a *alias) *column {
	if a.column != nil {
		return a.column
	}
	// Before all tables are known, or for a second time, a name may be missed through no fault of the query.
	tentative := f.joining || a.bound != nil && *a.bound
	if tentative {
		b.quiet++
	} else if a.bound != nil {
		*a.bound = true
	}
	wasInAggregate := b.inAggregate
	b.inAggregate = a.bound != nil // A name given outside the select list may stand inside an aggregate.
	a.setBinding(true)
	s := b.clauseScope(f, dialect.InSelect, a.position)
	b.recordScope(a.span, s)
	a.column = b.item(a, s)
	a.setBinding(false)
	b.inAggregate = wasInAggregate
	if tentative {
		b.quiet--
	}
	return a.column
}

func (a *alias) setBinding(binding bool) {
	a.binding = binding
	if a.busy != nil {
		*a.busy = binding
	}
}
