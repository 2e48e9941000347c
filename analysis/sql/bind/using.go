package bind

import (
	"cmp"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// leftRow is the row of the sources from a position up to, but without, the last.
func (b *binder) leftRow(f *frame, from int) *relation {
	var sources []*source
	for _, src := range f.sources[from : len(f.sources)-1] {
		if src.absorbedBy == 0 && !src.filterOnly {
			sources = append(sources, src)
		}
	}
	return b.joinRows(sources)
}

// absorb puts one row in the place of the sources from a position on.
func (b *binder) absorb(f *frame, from int, row *relation) {
	for _, src := range f.sources[from:] {
		if src.absorbedBy == 0 {
			src.absorbedBy = len(f.sources)
		}
	}
	f.sources, f.merges = append(f.sources, b.sources.New(source{relation: row})), true
}

func (b *binder) joinUsing(f *frame, join *syntax.Join, group int, right *source) {
	left, keys := b.leftRow(f, group), b.newRelation(len(join.Using))
	doubt := f.hiddenSources
	for _, id := range join.Using {
		if id.Hole {
			doubt = b.holeAt(id.Span)
			continue
		}
		n := nameOf(id)
		l, r := b.usingSide(f, left, n), b.usingSide(f, right.relation, n)
		if l == nil || r == nil {
			lacking := []*source{right}
			if l == nil {
				lacking = keep(f.sources[group:len(f.sources)-1], func(src *source) bool { return src.absorbedBy == 0 })
			}
			if doubt == nil {
				b.reportMissing(id, lacking, nil, diag.Error)
			}
			doubt = cmp.Or(doubt, unknownStop)
			continue
		}
		b.compare("=", &syntax.At{Span: id.Span}, l.asOperand(), r.asOperand(), nil)
		key := b.joinKey(join.Kind, l, r)
		key.keyOf = f
		b.record(id.Span, key, Matches)
		b.add(keys, slot{column: key})
	}
	if join.Natural {
		b.naturalKeys(join.Kind, left, right.relation, keys)
	}
	if (join.Kind == syntax.JoinSemi || join.Kind == syntax.JoinAnti) && !b.names.SemiJoinsShowBothSides {
		return
	}
	row := b.mergedRow(left, b.joinRows([]*source{right}), keys, b.names.Using.InPlace)
	if doubt != nil {
		b.open(row, doubt)
	}
	if doubt != nil || b.names.Using.PrefersLeft {
		for i := b.firstRepeat(row, 0); i >= 0; i = b.firstRepeat(row, i+1) {
			row.slots[i].yields = true
		}
	}
	if b.names.Using.TakesKeys {
		for _, src := range f.sources[group:] {
			src.taken = append(src.taken, keys)
		}
	}
	b.absorb(f, group, row)
}

// asOperand is a column's value where no expression names it.
func (c *column) asOperand() value {
	v := c.settled()
	v.node = &columnNode{column: c}
	return v
}

func (b *binder) usingSide(f *frame, side *relation, n name) *column {
	if c := cmp.Or(b.member(side, n), side.alike(n)); c != nil || !b.names.ForwardAliases {
		return c
	}
	if a := b.findAlias(b.clauseScope(f, dialect.InOn, len(f.sources)), n, true); a != nil {
		return b.aliasColumn(f, a)
	}
	return nil
}

func (b *binder) naturalKeys(kind syntax.JoinKind, left, right, keys *relation) {
	for _, s := range left.slots {
		if r := b.listed(right, s.name); r != nil && b.listed(keys, s.name) == nil {
			b.add(keys, slot{column: b.joinKey(kind, s.column, r)})
		}
	}
}

// joinKey is the one column that USING makes of two. Its value is that of the side whose rows are all kept.
func (b *binder) joinKey(kind syntax.JoinKind, left, right *column) *column {
	mark := len(b.stack)
	b.push(left.flow)
	b.push(right.flow)
	both := b.collect(mark)
	b.push(both)
	b.consume(mark, Joined)
	key := b.passed(left)
	b.nameAfter(key, right)
	switch kind {
	case syntax.JoinRight:
		key.value, key.flow = right.value, right.flow
	case syntax.JoinFull:
		key.value, key.flow = b.unify(left.value, right.value), both
	default:
		if !b.names.Using.KeepsLeftType {
			key.value = b.unify(left.value, right.value)
		}
	}
	return key
}

// mergedRow is two rows side by side, with keys standing for their columns of the same names.
func (b *binder) mergedRow(left, right, keys *relation, inPlace bool) *relation {
	row := b.newRelation(min(len(left.slots)+len(right.slots)+len(keys.slots), MaxColumns))
	row.isJoin = true
	for _, key := range keys.slots {
		if !inPlace || b.listed(left, key.name) == nil {
			b.add(row, key)
		}
	}
	for _, side := range []*relation{left, right} {
		for _, s := range side.slots {
			if key := keys.alike(s.name); key == nil {
				b.add(row, s)
			} else if b.listed(row, key.name) == nil {
				b.add(row, slot{column: key})
			}
		}
		row.inherit(side, nil)
	}
	return row
}
