package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// selectBody binds a select, and the ORDER BY of the query q if it is that query's body.
func (b *binder) selectBody(sel *syntax.Select, outer *scope, q *syntax.Query) *relation {
	b.spend(selectCost)
	f := b.frames.New(frame{node: sel, scope: outer, unscanned: sel, sources: b.lists.Room(len(sel.From))})
	entry := Select{Node: sel, Query: q, Tentative: b.quiet > 0, frame: f, firstUse: len(b.info.Uses)}
	wasInAggregate := b.inAggregate
	b.inAggregate = false
	if sel.OpenScope {
		f.hiddenSources = b.holeIn(sel)
	}
	b.declareAliases(f, sel, q)
	b.from(f, sel.From)
	if b.names.EqualsMayAlias {
		b.readEqualsAsAliases(f)
	}
	f.output = b.selectList(f, sel)
	if b.Detail {
		b.recordScope(sel.Span, b.clauseScope(f, dialect.InSelect, 0))
	}

	b.filter(f, dialect.InWhere, "where", sel.Where)
	b.clause(f, dialect.InWhere, Joined, sel.ConnectBy...)
	b.clause(f, dialect.InGroupBy, Derived, sel.GroupBy...)
	b.filter(f, dialect.InHaving, "having", sel.Having)
	b.filter(f, dialect.InQualify, "qualify", sel.Qualify)
	b.clause(f, dialect.InOrderBy, Derived, sel.DistinctOn...)
	if q != nil {
		b.clause(f, dialect.InOrderBy, Derived, q.OrderBy...)
	}
	for _, window := range sel.Windows {
		mark := len(b.stack)
		b.windowKeys(window, b.clauseScope(f, dialect.InQualify, 0))
		b.consume(mark, Derived)
	}
	b.inAggregate, entry.endUse = wasInAggregate, len(b.info.Uses)
	b.info.Selects = append(b.info.Selects, entry)
	if sel.AsValue && len(f.output.slots) == 1 {
		return b.noteRow(sel, b.fieldsOf(f.output.slots[0].column, sel))
	}
	return b.noteRow(sel, f.output)
}

func (b *binder) clause(f *frame, c dialect.Clause, kind Kind, exprs ...syntax.Expr) {
	if len(exprs) == 0 || exprs[0] == nil {
		return
	}
	s := b.clauseScope(f, c, 0)
	b.recordScope(exprs[0].Extent().Cover(exprs[len(exprs)-1].Extent()), s)
	if c&b.names.AliasesStandAloneIn == 0 {
		b.use(exprs, s, kind)
		return
	}
	within := b.clauseScope(f, c, 0)
	within.hidesAliases = true
	for i, e := range exprs {
		if isKeyList(e) {
			b.use(exprs[i:i+1], s, kind)
		} else {
			b.use(exprs[i:i+1], within, kind)
		}
	}
}

// isKeyList reports whether an entry of GROUP BY or ORDER BY is a name, or brackets that may hold several.
func isKeyList(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Name:
		return true
	case *syntax.Op:
		return ListsKeys(e) || e.Op == syntax.OpUnknown
	}
	return false
}

// ListsKeys reports whether an entry of GROUP BY holds keys of its own: ROLLUP, CUBE, GROUPING SETS or brackets.
func ListsKeys(op *syntax.Op) bool {
	return op.Op == syntax.OpRow || op.Op == syntax.OpRollup || op.Op == syntax.OpCube || op.Op == syntax.OpGroupingSets
}

// filter binds the condition of a clause, if there is one.
func (b *binder) filter(f *frame, c dialect.Clause, keyword string, e syntax.Expr) {
	if e != nil {
		s := b.clauseScope(f, c, 0)
		b.recordScope(e.Extent(), s)
		b.condition(keyword, e, s, Filtered)
	}
}

// use binds expressions whose values reach no output.
func (b *binder) use(exprs []syntax.Expr, s *scope, kind Kind) {
	for _, e := range exprs {
		mark := len(b.stack)
		b.expr(e, s)
		b.consume(mark, kind)
	}
}

func (b *binder) item(a *alias, s *scope) *column {
	c := b.columns.New(column{name: a.name, defined: a.written.Span})
	b.recordMaking(c, a.expr)
	if a.explicit {
		b.record(a.written.Span, c, Defines)
	}
	mark := len(b.stack)
	written, isName := a.expr.(*syntax.Name)
	if !isName {
		c.value = b.expr(a.expr, s)
		if !isPath(a.expr) {
			b.raise(mark, Derived)
		}
		c.flow = b.collect(mark)
		return c
	}
	found := b.resolve(written.Parts, s, mustExist)
	if !a.explicit && b.names.PathsInNames && (len(found.fields) > 0 || strings.Contains(found.text, ".")) {
		// ClickHouse names a column of a nested table, or a field, by its whole path.
		c.name = newName(strings.Join(append([]string{found.text}, identNames(found.fields)...), "."), true)
	}
	if len(found.fields) > 0 {
		c.value = b.valueOf(found)
		b.noteExpr(written, c.value, s)
		c.flow = b.collect(mark)
		return c
	}
	b.markRead(found.column)
	c.value, c.flow = found.value, found.flow
	b.noteExpr(written, c.value, s)
	if b.isMarked(written) {
		c.flow = append(slices.Clip(c.flow), b.stopped(marked)...)
	}
	switch {
	case a.explicit && !a.alike(found.name):
		c.flow = b.raised(c.flow, Renamed)
	case !a.explicit:
		a.meant = found.meant
		if len(written.Parts) > 1 {
			a.from = found.source
		}
		if b.names.KeepsDeclaredCase && c.alike(found.name) {
			c.name = found.name
		}
		b.recordPass(a.written.Span, c, found.column)
	}
	return c
}

func (b *binder) selectList(f *frame, sel *syntax.Select) *relation {
	output := b.newRelation(len(sel.Items))
	for i := range sel.Items {
		item, a := &sel.Items[i], &f.aliases[i]
		if star, isStar := item.Expr.(*syntax.Star); isStar {
			f.stars = true
			b.star(output, star, item.Alias, b.clauseScope(f, dialect.InSelect, i))
			continue
		}
		if b.generated(output, item, a, f) {
			continue
		}
		c := b.aliasColumn(f, a)
		switch {
		case a.hasHiddenName():
			b.open(output, b.holeIn(item))
			continue
		case c.text == "":
			c.name = b.engineName(item, output)
		case a.meant.text != "":
			output.tolerated = append(output.tolerated, a.meant)
		}
		b.add(output, slot{column: b.namedInJoin(output, c, a.from, f), span: cmp.Or(a.written.Span, item.Span)})
	}
	if sel.OpenItems && output.closed() {
		b.open(output, f.hiddenAliases)
	}
	return output
}

// generated adds the columns of a select item that makes several, and reports whether it is one.
func (b *binder) generated(output *relation, item *syntax.Item, a *alias, f *frame) bool {
	if b.repeatsForColumns(item.Expr) {
		output.rests = append(output.rests, rest{
			because: dynamicStop.reason, flow: append(slices.Clip(b.aliasColumn(f, a).flow), b.stopped(dynamicStop)...),
		})
		f.hiddenAliases = dynamicStop
		return true
	}
	call, isCall := item.Expr.(*syntax.Call)
	if len(item.Aliases) == 0 && (!isCall || !b.makesColumns(call, a.explicit, b.clauseScope(f, dialect.InSelect, a.position))) {
		return false
	}
	f.stars = true
	made := b.tableFunction(&syntax.TableFunc{At: item.At, Expr: item.Expr, Alias: syntax.Alias{Columns: item.Aliases}},
		b.clauseScope(f, dialect.InSelect, a.position))
	if a.explicit {
		// Whether the alias counts depends on a type that may not be known.
		output.tolerated = append(output.tolerated, a.name)
	}
	for _, s := range made.slots {
		b.add(output, slot{column: s.column, span: item.Span})
	}
	output.inherit(made.relation, nil)
	return true
}

// repeatsForColumns reports whether an expression holds COLUMNS(...), which stands for one item for each column.
func (b *binder) repeatsForColumns(e syntax.Expr) (repeats bool) {
	if _, isName := e.(*syntax.Name); isName || !b.names.ColumnsExpressions {
		return false
	}
	syntax.Walk(e, func(node syntax.Node) bool {
		star, isStar := node.(*syntax.Star)
		repeats = repeats || isStar && star.Columns
		_, isQuery := node.(*syntax.Query)
		return !isQuery
	})
	return repeats
}

// fieldsOf is the relation whose columns are the fields of a struct.
func (b *binder) fieldsOf(c *column, at syntax.Node) *relation {
	r := b.newRelation(0)
	switch {
	case c.row != nil:
		for _, s := range c.row.slots {
			field := b.passed(s.column)
			field.flow = b.raised(s.flow, c.rowKind)
			b.add(r, slot{column: field, span: at.Extent()})
		}
		r.inherit(c.row, nil)
	case c.typ.HasFields():
		// The type may come from YAML or a catalog.
		r.advisory = true
		for field := range c.typ.Fields() {
			mark := len(b.stack)
			b.push(c.flow)
			b.narrow(mark, field.Name)
			made := column{name: newName(field.Name, false), value: c.as(field.Type), flow: b.collect(mark), unsure: true}
			b.add(r, slot{column: b.columns.New(made), span: at.Extent()})
		}
	case c.typ.Known() && c.typ.Kind() != types.Struct:
		b.add(r, slot{column: c, span: at.Extent()})
	default:
		r.rests = []rest{{because: "the fields of a struct aren't known", flow: b.raised(c.flow, Derived)}}
	}
	return r
}
