package bind

import (
	"slices"
	"strconv"

	"runnel/analysis/sql/syntax"
)

// withPrefix puts a text before the name of each column. Versions differ in that, so the plain names are tolerated.
func (b *binder) withPrefix(row *relation, prefix string) *relation {
	prefixed := b.newRelation(len(row.slots))
	prefixed.inherit(row, nil)
	for _, s := range row.slots {
		prefixed.tolerated = append(prefixed.tolerated, s.name)
		s.column = b.columns.New(*s.column)
		s.name = newName(prefix+s.text, true)
		b.add(prefixed, s)
	}
	return prefixed
}

// renamed gives a relation's columns new names by position, as t(a, b) does.
func (b *binder) renamed(r *relation, names []syntax.Ident) *relation {
	if len(names) == 0 {
		return r
	}
	output := b.newRelation(max(len(names), len(r.slots)))
	for i, id := range names {
		var v value
		var origins flow
		switch {
		case r.closed() && i < len(r.slots):
			v, origins = r.slots[i].value, r.slots[i].flow
			if !r.slots[i].alike(nameOf(id)) {
				origins = b.raised(origins, Renamed)
			}
		case len(r.slots) == 0 && len(r.rests) == 1 && r.rests[0].table == nil && r.rests[0].arms == nil:
			origins = r.rests[0].flow
		default:
			origins = b.stopped(placeStop)
		}
		b.add(output, slot{column: b.define(id, v, origins), span: id.Span})
	}
	if i := slices.IndexFunc(names, func(id syntax.Ident) bool { return id.Hole }); i >= 0 {
		b.open(output, b.holeAt(names[i].Span))
	} else if r.closed() {
		for _, s := range r.slots[min(len(names), len(r.slots)):] {
			b.add(output, s)
		}
		output.inheritDoubts(r)
	} else if b.names.PartialColumnLists {
		output.rests = []rest{{because: r.openBecause(), arms: []*relation{r}, unlikely: true}}
	}
	return output
}

// withoutRepeats numbers a repeated column name, in the engines that do so.
func (b *binder) withoutRepeats(r *relation) *relation {
	if b.names.RepeatSeparator == "" || b.firstRepeat(r, 0) < 0 {
		return r
	}
	output := b.newRelation(len(r.slots))
	output.inherit(r, nil)
	repeats := map[uint32]int{}
	for _, s := range r.slots {
		for original := s.name; b.listed(output, s.name) != nil; {
			repeats[original.hash]++
			numbered := newName(original.text+b.names.RepeatSeparator+strconv.Itoa(repeats[original.hash]), original.exact)
			s.column = b.columns.New(column{name: numbered, value: s.value, flow: b.raised(s.flow, Renamed), unsure: s.unsure})
		}
		b.add(output, s)
	}
	return output
}

// firstRepeat is the first position from start on whose name an earlier column has, or -1.
func (b *binder) firstRepeat(r *relation, start int) int {
	if start == 0 && !r.index.hasRepeats() {
		return -1
	}
	for i := start; i < len(r.slots); i++ {
		if first := b.find(r, r.slots[i].name, -1); first >= 0 && first < i {
			return i
		}
	}
	return -1
}
