package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// over binds the table under a PIVOT or the like, and returns a scope that has only it.
func (b *binder) over(table syntax.Table, s *scope) (*source, *scope) {
	inner := b.frames.New(frame{scope: s})
	src := b.table(table, b.clauseScope(inner, dialect.InFrom, 0))
	if inner.hiddenSources != nil {
		src.relation = b.copyOf(src.relation, 0)
		b.open(src.relation, inner.hiddenSources)
	}
	inner.sources = append(inner.sources, b.noteSource(table, src))
	return src, b.clauseScope(inner, dialect.InWhere, 0)
}

func (b *binder) pivot(p *syntax.Pivot, s *scope) *source {
	src, inner := b.over(p.Source, s)
	b.recordScope(p.Span, inner)
	var made *relation
	if p.Unpivot {
		made = b.unpivoted(p, inner)
	} else {
		made = b.pivoted(p, inner)
	}
	consumed := b.newRelation(len(inner.frame.consumed))
	var gone []name
	for _, c := range inner.frame.consumed {
		b.add(consumed, slot{column: c})
		gone = append(gone, c.name)
	}
	output := b.newRelation(len(src.slots) + len(made.slots))
	if p.Grouped {
		b.addItems(output, p.GroupBy, inner)
	} else {
		for _, kept := range src.slots {
			if consumed.alike(kept.name) == nil {
				b.add(output, kept)
			}
		}
		output.inherit(src.relation, gone)
	}
	for _, added := range made.slots {
		b.add(output, added)
	}
	if !made.closed() {
		// A name that isn't listed is more likely one that the PIVOT makes than one that it hands on.
		for i := range output.rests {
			output.rests[i].unlikely = true
		}
	}
	output.rests = append(output.rests, made.rests...)
	output.inheritDoubts(made)
	return b.aliased(source{relation: output, name: src.name, title: "the pivoted table"}, p.Alias)
}

func (b *binder) addItems(output *relation, exprs []syntax.Expr, s *scope) {
	for _, e := range exprs {
		id := b.implicitName(e)
		b.add(output, slot{column: b.item(&alias{expr: e, written: id, name: nameOf(id)}, s)})
	}
}

// pivoted is the columns that a PIVOT makes.
func (b *binder) pivoted(p *syntax.Pivot, s *scope) *relation {
	mark := len(b.stack)
	for _, on := range p.On {
		b.dropOperands(b.operands(on.Keys, s))
	}
	b.raise(mark, Aggregated)
	keys := b.collect(mark)
	aggregates := []*column{b.columns.New(column{value: typed(types.BigInt), flow: keys})}
	if len(p.Aggregates) > 0 {
		aggregates = nil
	}
	for _, item := range p.Aggregates {
		v := b.expr(item.Expr, s)
		b.push(keys)
		b.raise(mark, Aggregated)
		aggregates = append(aggregates, b.columns.New(column{name: nameOf(item.Alias), value: v.settled(), flow: b.collect(mark)}))
	}
	made := b.newRelation(0)
	labels, known := b.pivotLabels(p)
	if !known || len(aggregates) > 1 && slices.ContainsFunc(aggregates, func(c *column) bool { return c.text == "" }) {
		open := b.spread(aggregates, 0)
		open.rests[0].because = "the columns of a PIVOT depend on the data"
		return open
	}
	for _, label := range labels {
		for _, aggregate := range aggregates {
			n := b.pivotName(label, aggregate.text, len(aggregates))
			b.add(made, slot{column: b.columns.New(column{name: n, value: aggregate.value, flow: aggregate.flow}), span: p.Span})
		}
	}
	return made
}

// pivotLabels are the names of a PIVOT's values, and whether the engine's way to make them is known.
func (b *binder) pivotLabels(p *syntax.Pivot) ([]name, bool) {
	if len(p.On) != 1 || p.On[0].Dynamic || b.Dialect.IsUnion() {
		return nil, false
	}
	var labels []name
	for _, item := range p.On[0].In {
		label := nameOf(item.Alias)
		if constant, isLiteral := item.Expr.(*syntax.Literal); isLiteral && label.text == "" {
			label = b.valueLabel(constant)
		}
		if label.text == "" || item.Alias.Hole || b.Tree.Holes && hasHole(label.text) {
			return nil, false
		}
		labels = append(labels, label)
	}
	return labels, true
}

func (b *binder) valueLabel(constant *syntax.Literal) name {
	switch {
	case constant.Kind != syntax.LitString && constant.Kind != syntax.LitNumber, strings.ContainsAny(constant.Text, `'\`):
		return name{}
	case b.names.Pivot.Label != nil:
		return newName(b.names.Pivot.Label(constant), true)
	}
	return newName(constant.Text, true)
}

func (b *binder) pivotName(label name, aggregate string, aggregates int) name {
	switch {
	case aggregate == "":
		return label
	case b.names.Pivot.Column != nil:
		return newName(b.names.Pivot.Column(label.text, label.exact, aggregate, aggregates))
	}
	return newName(label.text+"_"+aggregate, label.exact)
}

// unpivoted is the columns that an UNPIVOT makes.
func (b *binder) unpivoted(p *syntax.Pivot, s *scope) *relation {
	made := b.newRelation(len(p.Names) + len(p.Values))
	var folded [][]*column
	for _, on := range p.On {
		for _, item := range on.In {
			folded = append(folded, b.foldedColumns(item.Expr, s, made)...)
		}
		if on.Dynamic {
			b.open(made, dynamicStop)
		}
	}
	var names, values []*column
	for i, id := range p.Values {
		mark := len(b.stack)
		var cells []value
		for _, group := range folded {
			if i < len(group) {
				cells = append(cells, group[i].settled())
				b.push(group[i].flow)
			}
		}
		if _, found := b.merged(types.OpChoice, cells); found.outcome.Verdict == types.No {
			b.reportClash("UNPIVOT", found.outcome, cells[found.earlier], cells[found.later])
		}
		all, _ := b.merged(types.OpUnion, cells)
		all.row = nil
		if !made.closed() {
			all = value{}
			b.push(b.stopped(dynamicStop))
		}
		values = append(values, b.define(id, all, b.collect(mark)))
	}
	for _, id := range p.Names {
		label := b.define(id, typed(types.Text), nil)
		if b.names.Pivot.NumberLabels {
			label.value = value{}
		}
		names = append(names, label)
	}
	if b.names.Pivot.ValuesFirst {
		names, values = values, names
	}
	for _, c := range append(names, values...) {
		b.add(made, slot{column: c, span: cmp.Or(c.defined, p.Span)})
	}
	return made
}

// foldedColumns are the groups of columns that one entry of an UNPIVOT's list turns into rows.
func (b *binder) foldedColumns(e syntax.Expr, s *scope, made *relation) [][]*column {
	if star, isStar := e.(*syntax.Star); isStar {
		row := b.newRelation(0)
		b.star(row, star, syntax.Ident{}, s)
		var groups [][]*column
		for _, each := range row.slots {
			s.frame.consumed = append(s.frame.consumed, each.column)
			cell := each.value
			cell.node = &columnNode{Bad: syntax.Bad{At: star.At}, column: each.column}
			groups = append(groups, []*column{{value: cell, flow: b.raised(each.flow, Derived)}})
		}
		if !row.closed() {
			b.open(made, dynamicStop)
		}
		return groups
	}
	if isHole(e) {
		b.open(made, b.holeIn(e))
	} else if b.repeatsForColumns(e) {
		b.open(made, dynamicStop)
	}
	members := []syntax.Expr{e}
	if row, isOp := e.(*syntax.Op); isOp && row.Op == syntax.OpRow {
		members = row.Args
	}
	var group []*column
	for _, member := range members {
		group = append(group, b.argumentColumn(member, s))
	}
	return [][]*column{group}
}

// match binds MATCH_RECOGNIZE, where each pattern variable is another name for the table.
func (b *binder) match(m *syntax.Match, s *scope) *source {
	src, inner := b.over(m.Source, s)
	f := inner.frame
	for _, variable := range m.Variables {
		f.sources = append(f.sources, b.sources.New(source{relation: src.relation, name: nameOf(variable), filterOnly: true}))
	}
	output := b.newRelation(len(src.slots) + len(m.Measures))
	if m.AllRows {
		b.use(m.PartitionBy, inner, Derived)
		output = b.copyOf(src.relation, len(m.Measures))
	} else {
		b.addItems(output, m.PartitionBy, inner)
	}
	b.use(m.OrderBy, inner, Derived)
	b.quiet++
	for _, measure := range m.Measures {
		c := b.argumentColumn(measure.Expr, inner)
		b.add(output, slot{column: b.define(measure.Alias, c.settled(), c.flow), span: measure.Span})
	}
	b.use(m.Define, inner, Filtered)
	b.quiet--
	return b.aliased(source{relation: output, name: src.name, title: "MATCH_RECOGNIZE"}, m.Alias)
}
