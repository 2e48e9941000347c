package bind

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// star adds the columns of a `*` to a select's output.
func (b *binder) star(output *relation, star *syntax.Star, alias syntax.Ident, s *scope) {
	row := b.starRow(star, s)
	if star.Dynamic || alias.Name != "" {
		b.open(output, dynamicStop)
		s.frame.hiddenAliases = dynamicStop
		b.recordStar(star, nil, dynamicStop.reason, s)
		return
	}
	changes := b.starChanges(star, row, s)
	first := len(output.slots)
	if cap(output.slots)-first < len(row.slots) && first < longestScan {
		room := cap(output.slots) + len(row.slots)
		output.slots = append(b.slots.Room(room), output.slots...)
		output.index.hashes = append(b.hashes.Room(room), output.index.hashes...)
	}
	for i, from := range row.slots {
		c, changed := changes.replaced[i]
		if !changed {
			c = from.column
		}
		if c != nil {
			c = b.namedInJoin(output, c, from.source, s.frame)
			b.add(output, slot{column: c, span: star.Span, source: from.source, yields: from.yields})
		}
	}
	for _, c := range changes.added {
		b.add(output, slot{column: c, span: star.Span})
	}
	output.inherit(row, changes.gone)
	if changes.hidden != nil {
		b.open(output, changes.hidden)
	}
	b.recordStar(star, output.slots[first:], row.openBecause(), s)
}

// starRow is what a `*` stands for before its modifiers.
func (b *binder) starRow(star *syntax.Star, s *scope) *relation {
	mark := len(b.stack)
	var v value
	switch {
	case star.Of != nil:
		v = b.expr(star.Of, s)
	case len(star.Qualifier) == 0:
		return b.rowOf(s)
	default:
		if src := b.starSource(star.Qualifier, s); src != nil {
			return b.withoutTaken(b.joinRows([]*source{src}), append(slices.Clip(src.taken), src.offset...))
		}
		v = b.valueOf(b.resolveStruct(star.Qualifier, s))
	}
	fields := b.fieldsOf(b.columns.New(column{value: v, flow: b.collect(mark)}), star)
	if b.names.PathsInNames && len(star.Qualifier) > 0 {
		return b.withPrefix(fields, strings.Join(identNames(star.Qualifier), ".")+".")
	}
	return fields
}

func (b *binder) withoutTaken(row *relation, taken []*relation) *relation {
	if len(taken) == 0 {
		return row
	}
	left := b.newRelation(len(row.slots))
	var gone []name
	for _, keys := range taken {
		for _, key := range keys.slots {
			gone = append(gone, key.name)
		}
	}
	for _, s := range row.slots {
		if !slices.ContainsFunc(gone, s.alike) {
			b.add(left, s)
		}
	}
	left.inherit(row, gone)
	return left
}

func (b *binder) starSource(qualifier []syntax.Ident, s *scope) *source {
	last := qualifier[len(qualifier)-1]
	src, _ := b.findSource(s, nameOf(last), len(qualifier) > 1)
	if src != nil {
		b.recordSource(last.Span, src, Uses)
	}
	return src
}

// rowOf is the columns of all the tables that a scope's own select reads.
func (b *binder) rowOf(s *scope) *relation {
	if s.frame == nil {
		return b.rowOf(b.enclosingSelect(s))
	}
	sources := b.lists.Room(len(s.frame.sources))
	for i, src := range s.inSight() {
		if s.offers(i) && !src.notInStar {
			sources = append(sources, src)
		}
	}
	row := b.joinRows(sources)
	for _, src := range s.inSight() {
		if src.notInStar {
			for _, hidden := range src.slots {
				row.tolerated = append(row.tolerated, hidden.name)
			}
		}
	}
	if why := s.frame.hiddenSources; why != nil {
		b.open(row, why)
	}
	return row
}

func (b *binder) enclosingSelect(s *scope) *scope {
	for ; s != nil; s = s.outer {
		if s.frame != nil {
			return s
		}
	}
	return b.scopeOver(nil)
}

// joinRows puts the columns of some tables side by side.
func (b *binder) joinRows(sources []*source) *relation {
	width := 0
	for _, src := range sources {
		width += len(src.slots)
	}
	row := b.newRelation(min(width, MaxColumns))
	row.isJoin = true
	for _, src := range sources {
		for _, s := range src.slots {
			if !src.isJoin || src.name.text != "" {
				s.source = src
			}
			b.add(row, s)
		}
		row.inherit(src.relation, nil)
	}
	return row
}

// changes is what the modifiers of a `*` do to its row.
type changes struct {
	// replaced has the new column for a position, or nil for one that is left out.
	replaced map[int]*column
	// added replace unlisted columns, and gone are the unlisted names that no longer come through.
	added []*column
	gone  []name
	// hidden says that a hole names a column.
	hidden *stop
}

func (b *binder) starChanges(star *syntax.Star, row *relation, s *scope) changes {
	if len(star.Except)+len(star.Replace)+len(star.Rename) == 0 {
		return changes{}
	}
	all := changes{replaced: map[int]*column{}}
	for _, excepted := range star.Except {
		b.modify(&all, row, excepted.Parts, s, func(*column) *column { return nil })
	}
	for i := range star.Replace {
		item := &star.Replace[i]
		mark := len(b.stack)
		v := b.expr(item.Expr, s)
		b.raise(mark, Derived)
		origins := b.collect(mark)
		b.modify(&all, row, []syntax.Ident{item.Alias}, s, func(old *column) *column {
			c := b.passed(old)
			c.value, c.flow = v, origins
			b.recordMaking(c, item.Expr)
			return c
		})
	}
	for _, item := range star.Rename {
		if old, isName := item.Expr.(*syntax.Name); isName {
			b.modify(&all, row, old.Parts, s, func(old *column) *column {
				return b.recordMaking(b.define(item.Alias, old.value, b.raised(old.flow, Renamed)), nil, old)
			})
		}
	}
	return all
}

// modify applies one modifier to the columns that it names.
func (b *binder) modify(all *changes, row *relation, parts []syntax.Ident, s *scope, change func(*column) *column) {
	id := parts[len(parts)-1]
	n := nameOf(id)
	var only *source
	if len(parts) > 1 {
		if only, _ = b.findSource(s, nameOf(parts[len(parts)-2]), false); only == nil {
			b.dropField(all, row, parts[0])
			return
		}
	}
	if id.Hole {
		all.hidden = b.holeAt(id.Span)
		return
	}
	matched := false
	for i := b.find(row, n, -1); i >= 0; i = b.find(row, n, i) {
		if from := row.slots[i]; only == nil || from.source == nil || from.source == only {
			if !matched {
				b.record(id.Span, from.column, Modifies)
			}
			old, changed := all.replaced[i]
			if !changed || old == nil {
				old = from.column
			}
			all.replaced[i], matched = change(old), true
		}
	}
	if matched {
		return
	}
	old := b.guess(row, n)
	if old == nil {
		b.missingFromStar(all, row, id)
		return
	}
	b.record(id.Span, old, Modifies)
	all.gone = append(all.gone, n)
	if i := row.index.next(n.hash, -1); i >= 0 && row.slots[i].column == old {
		all.replaced[i] = change(old)
	} else if c := change(old); c != nil {
		all.added = append(all.added, c)
	}
}

// dropField handles Spark's EXCEPT (a.b), which keeps column a without one field.
func (b *binder) dropField(all *changes, row *relation, id syntax.Ident) {
	if i := b.find(row, nameOf(id), -1); i >= 0 {
		c := b.passed(row.slots[i].column)
		c.value, c.flow = value{typ: types.Of(types.Struct)}, b.raised(c.flow, Derived)
		all.replaced[i] = c
	}
}

// missingFromStar reports a modifier that names no column. What it meant is then unsure, so that it causes nothing more.
func (b *binder) missingFromStar(all *changes, row *relation, id syntax.Ident) {
	severity := diag.Error
	if b.names.ExceptIgnoresMissing {
		severity = diag.Warning
	}
	sources := []*source{{relation: row, title: "this *"}}
	b.reportMissing(id, sources, nil, severity)
	if severity == diag.Error {
		all.hidden = unknownStop
	}
}

// passed is a new column that takes its name and all else from c.
func (b *binder) passed(c *column) *column {
	next := b.columns.New(column{name: c.name, value: c.value, flow: c.flow, unsure: c.unsure})
	b.nameAfter(next, c)
	return next
}

// define is a new column that the query names.
func (b *binder) define(id syntax.Ident, v value, origins flow) *column {
	c := b.columns.New(column{name: nameOf(id), value: v, flow: origins, defined: id.Span})
	b.record(id.Span, c, Defines)
	return c
}

func (b *binder) copyOf(r *relation, more int) *relation {
	copied := b.newRelation(len(r.slots) + more)
	for _, s := range r.slots {
		b.add(copied, s)
	}
	copied.inherit(r, nil)
	return copied
}
