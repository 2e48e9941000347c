package bind

import (
	"slices"

	"runnel/analysis/sql/desugar"
	"runnel/analysis/sql/syntax"
)

// with is the CTEs of one query.
type with struct {
	query *syntax.Query
	ctes  []cte
	index index
	// open says that a hole may hide more CTEs, or the name of one.
	open bool
	// scope is that of the query's body.
	scope *scope
	// scalarBound and scalarBinding are parallel to the query's Scalars.
	scalarBound, scalarBinding []bool
}

// cte is a named query, bound when it is first needed.
type cte struct {
	*syntax.CTE
	name
	with     *with
	position int
	// relation is set once it is bound. While its recursive arms are being bound, turn is what they read.
	relation, turn *relation
	binding, used  bool
	recursive      bool
}

// query binds a query. owner is the CTE that it defines, if any.
func (b *binder) query(q *syntax.Query, outer *scope, owner *cte) *relation {
	if q == nil {
		return b.openRelation(syntaxStop)
	}
	desugar.Apply(b.Tree)
	s := outer
	if len(q.With) > 0 || len(q.Scalars) > 0 || q.OpenWith {
		s = b.declare(q, outer)
		for i := range s.with.ctes {
			b.bindCTE(&s.with.ctes[i])
		}
	}
	var output *relation
	if sel, isSelect := q.Body.(*syntax.Select); isSelect {
		output = b.selectBody(sel, s, q)
	} else {
		before := len(b.info.Selects)
		output = b.body(q.Body, s, owner)
		b.orderResult(q, output, b.info.Selects[before:], s)
	}
	b.limits(q, s)
	if s != outer {
		b.finishWith(s.with)
	}
	return b.noteRow(q, output)
}

// limits binds LIMIT and the like, which see no column of their own query. Where aliases are seen everywhere, they may read one.
func (b *binder) limits(q *syntax.Query, s *scope) {
	if b.names.ForwardAliases || b.Dialect.IsUnion() || b.Tree.Holes {
		b.quiet++
		defer func() { b.quiet-- }()
	}
	for _, limit := range q.Limits {
		if limit.Count != nil {
			b.use([]syntax.Expr{limit.Count}, s, Derived)
		}
	}
}

func (b *binder) body(body syntax.Body, s *scope, owner *cte) *relation {
	switch body := body.(type) {
	case *syntax.Select:
		return b.selectBody(body, s, nil)
	case *syntax.Query:
		return b.query(body, s, owner)
	case *syntax.SetOp:
		return b.noteRow(body, b.setOperation(body, s, owner))
	case *syntax.Values:
		return b.noteRow(body, b.values(body, s))
	case *syntax.Hole:
		return b.openRelation(b.holeIn(body))
	}
	return b.openRelation(syntaxStop)
}

func (b *binder) declare(q *syntax.Query, outer *scope) *scope {
	w := &with{query: q, open: q.OpenWith, ctes: b.ctes.Room(len(q.With))}
	w.scalarBound, w.scalarBinding = make([]bool, len(q.Scalars)), make([]bool, len(q.Scalars))
	w.index.hashes = b.hashes.Room(len(q.With))
	for i, written := range q.With {
		w.open = w.open || written.Name.Hole
		n := nameOf(written.Name)
		w.ctes = append(w.ctes, cte{CTE: written, name: n, with: w, position: i})
		w.index.hashes = append(w.index.hashes, n.hash)
	}
	w.scope = b.scopes.New(scope{outer: outer, with: w, position: len(q.With)})
	b.recordScope(q.Span, w.scope)
	return w.scope
}

func (b *binder) bindCTE(c *cte) {
	if c.relation != nil || c.binding {
		return
	}
	c.binding = true
	s := b.scopes.New(scope{outer: c.with.scope.outer, with: c.with, position: c.position})
	b.recordScope(c.Span, s)
	c.relation, c.binding = b.noteRow(c.CTE, b.shapeCTE(c, b.settleColumns(b.query(c.Query, s, c)))), false
}

func (b *binder) shapeCTE(c *cte, r *relation) *relation {
	r = b.withoutRepeats(b.renamed(r, c.Columns))
	if len(c.Added) == 0 {
		return r
	}
	r = b.copyOf(r, len(c.Added))
	for _, added := range c.Added {
		b.add(r, slot{column: b.define(added, value{}, nil)})
	}
	return r
}

// findCTE looks for the CTE that a one-part table name means. It also says whether a hole may hide more CTEs.
func (b *binder) findCTE(s *scope, n name) (found *cte, hidden *syntax.Query) {
	for ; s != nil; s = s.outer {
		w := s.with
		if w == nil {
			continue
		}
		for i := w.index.next(n.hash, -1); i >= 0; i = w.index.next(n.hash, i) {
			if c := &w.ctes[i]; b.sameTable(c.name, n) && b.sees(s, c) && (found == nil || i < s.position) {
				found = c
			}
		}
		if found != nil {
			return found, nil
		}
		if w.open {
			return nil, w.query
		}
	}
	return nil, nil
}

func (b *binder) sees(s *scope, c *cte) bool {
	switch {
	case c.position < s.position:
		return !c.binding || c.turn != nil
	case c.binding:
		return c.turn != nil
	}
	return c.with.query.Recursive || b.names.ForwardCTEs
}

func (b *binder) readCTE(c *cte) *relation {
	if c.binding {
		c.recursive = true
		return c.turn
	}
	c.used = true
	b.bindCTE(c)
	return c.relation
}

// startRecursion lets the later arms of a CTE read the columns of its first. Each carries a leaf
// that stands for whatever else will flow into it.
func (b *binder) startRecursion(c *cte, anchor *relation) {
	if c == nil || !c.with.query.Recursive && !b.names.ImplicitRecursion {
		return
	}
	turn := b.newRelation(len(anchor.slots))
	turn.inherit(anchor, nil)
	for _, s := range anchor.slots {
		previous := b.passed(s.column)
		previous.value = previous.settled()
		previous.flow = append(slices.Clip(s.flow), origin{leaf: b.leaves.New(leaf{turn: s.column})})
		b.add(turn, slot{column: previous})
	}
	c.turn = b.shapeCTE(c, turn)
}

// finishRecursion follows the leaves of startRecursion until each column has all its origins.
func (b *binder) finishRecursion(anchor, output *relation) {
	after := map[*column]flow{}
	for i, s := range anchor.slots[:min(len(anchor.slots), len(output.slots))] {
		after[s.column] = output.slots[i].flow
		output.slots[i].typ, output.slots[i].basis = s.typ, s.basis
	}
	for _, s := range output.slots {
		followed := map[origin]bool{}
		mark := len(b.stack)
		b.push(s.flow)
		for i := mark; i < len(b.stack); i++ {
			if o := b.stack[i]; o.turn != nil && !followed[o] {
				followed[o] = true
				next := len(b.stack)
				b.push(after[o.turn])
				b.raise(next, o.kind)
			}
		}
		s.flow = b.collect(mark)
	}
}

func (b *binder) finishWith(w *with) {
	b.quiet++
	for i, scalar := range w.query.Scalars {
		if !w.scalarBound[i] {
			w.scalarBound[i] = true
			b.use([]syntax.Expr{scalar.Expr}, w.scope, Derived)
		}
	}
	b.quiet--
	for i := range w.ctes {
		b.recordCTE(&w.ctes[i])
		b.noteCTE(&w.ctes[i])
	}
}

func (b *binder) values(values *syntax.Values, s *scope) *relation {
	width := 0
	for _, row := range values.Rows {
		width = max(width, len(row))
	}
	r := b.newRelation(width)
	for i := range width {
		mark, first := len(b.stack), len(b.arguments)
		b.spend(len(values.Rows))
		for _, row := range values.Rows {
			if i < len(row) {
				b.pushOperand(row[i], s)
			}
		}
		all := b.common("a column of VALUES", b.arguments[first:])
		b.dropOperands(b.arguments[first:])
		b.raise(mark, Derived)
		n := newName(b.names.ValuesColumns.Name(i), false)
		b.add(r, slot{column: b.columns.New(column{name: n, value: all, flow: b.collect(mark)}), span: values.Span})
		for _, member := range b.Dialect.Members {
			r.tolerated = append(r.tolerated, newName(member.Names.ValuesColumns.Name(i), false))
		}
	}
	if b.Tree.Holes && slices.ContainsFunc(values.Rows, func(row []syntax.Expr) bool { return slices.ContainsFunc(row, isHole) }) {
		b.open(r, b.holeIn(values))
	}
	return r
}

func isHole(e syntax.Expr) bool {
	_, is := e.(*syntax.Hole)
	return is
}
