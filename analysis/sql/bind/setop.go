package bind

import (
	"slices"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

func (b *binder) setOperation(op *syntax.SetOp, s *scope, owner *cte) *relation {
	arms := make([]*relation, len(op.Arms))
	for i, arm := range op.Arms {
		arms[i] = b.body(arm.Body, s, nil)
		if i == 0 {
			b.startRecursion(owner, arms[0])
		}
	}
	anchor := arms[0]
	// Each run of arms that match their columns in one way is merged at once, so that a long chain takes linear time.
	for start := 0; start < len(arms)-1; {
		end := start + 1
		for end+1 < len(arms) && sameMatching(op.Arms[end], op.Arms[end+1]) {
			end++
		}
		if written := op.Arms[start : end+1]; written[1].ByName {
			arms[end] = b.mergeByName(written, arms[start:end+1])
		} else {
			arms[end] = b.mergeByPosition(written, arms[start:end+1])
		}
		start = end
	}
	output := arms[len(arms)-1]
	if owner != nil && owner.recursive && output != anchor {
		b.finishRecursion(anchor, output)
	}
	return output
}

func sameMatching(x, y syntax.Arm) bool {
	return x.ByName == y.ByName && x.Mode == y.Mode && len(x.On) == 0 && len(y.On) == 0
}

func (b *binder) mergeByPosition(written []syntax.Arm, arms []*relation) *relation {
	first := arms[0]
	output := b.newRelation(len(first.slots))
	output.inheritDoubts(first)
	parts := make([]part, 0, 8)
	linedUp := !slices.ContainsFunc(arms, func(arm *relation) bool {
		return !arm.closed() || arm.advisory || len(arm.slots) != len(first.slots)
	})
	for i, s := range first.slots {
		parts = append(parts[:0], part{column: s.column})
		for j, arm := range arms[1:] {
			next := part{column: b.counterpart(first, arm, i), operator: written[j+1].Op}
			if linedUp {
				next.span = arm.slots[i].span
			}
			parts = append(parts, next)
		}
		merged := b.merge(s.column, parts)
		b.nameAfter(merged, s.column)
		b.add(output, slot{column: merged, span: s.span})
	}
	if !first.closed() {
		output.rests = []rest{{because: first.openBecause(), arms: contributing(written, arms)}}
	}
	return output
}

// counterpart finds the match of the first arm's column. Arms that are meant to line up nearly always agree
// in their names, so where positions aren't known it goes by those, but trusts no type.
func (b *binder) counterpart(first, arm *relation, i int) *column {
	if first.closed() && arm.closed() && i < len(arm.slots) {
		return arm.slots[i].column
	}
	n := first.slots[i].name
	c := b.member(arm, n)
	if c == nil {
		return b.unknownColumn(n, placeStop)
	}
	return b.columns.New(column{name: n, flow: c.flow})
}

// contributing leaves out the arms that EXCEPT subtracts.
func contributing(written []syntax.Arm, arms []*relation) []*relation {
	kept := arms[:1:1]
	for i, arm := range arms[1:] {
		if written[i+1].Op != "except" {
			kept = append(kept, arm)
		}
	}
	return kept
}

// part is one arm's share in a column. What EXCEPT subtracts only filters.
type part struct {
	*column
	// operator is the one before the arm. span is the column's place in the arm, or empty if that is in doubt.
	operator string
	span     text.RenderedSpan
}

// merge makes one column of its parts, named like first.
func (b *binder) merge(first *column, parts []part) *column {
	mark := len(b.stack)
	b.spend(len(parts))
	for _, p := range parts {
		top := len(b.stack)
		b.push(p.flow)
		if p.operator == "except" {
			b.consume(top, Filtered)
		} else if !p.alike(first.name) {
			b.raise(top, Renamed)
		}
	}
	merged := b.columns.New(column{
		name: first.name, value: b.united(parts), flow: b.collect(mark), unsure: first.unsure, defined: first.defined,
	})
	for _, p := range parts {
		b.recordMaking(merged, nil, p.column)
	}
	return merged
}

// partsByName finds, for each of some names, the arms' columns that have it.
func (b *binder) partsByName(names *relation, written []syntax.Arm, arms []*relation) [][]part {
	parts := make([][]part, len(names.slots))
	for j, arm := range arms {
		among := arm
		if !arm.closed() {
			among = names
		}
		b.spend(len(among.slots))
		for _, s := range among.slots {
			if i := b.find(names, s.name, -1); i >= 0 {
				next := part{column: b.member(arm, s.name)}
				if j > 0 {
					next.operator = written[j].Op
				}
				if j > 0 && arm.closed() {
					next.span = s.span
				}
				parts[i] = append(parts[i], next)
			}
		}
	}
	return parts
}

func (b *binder) mergeByName(written []syntax.Arm, arms []*relation) *relation {
	names := b.namesOfArms(written[1], arms)
	output := b.newRelation(len(names.slots))
	for i, parts := range b.partsByName(names, written, arms) {
		merged := b.merge(names.slots[i].column, parts)
		for _, p := range parts {
			b.nameAfter(merged, p.column)
		}
		b.add(output, slot{column: merged, span: names.slots[i].span})
	}
	for _, arm := range arms {
		output.inheritDoubts(arm)
		if !arm.closed() && output.closed() && len(written[1].On) == 0 {
			output.rests = []rest{{because: arm.openBecause(), arms: contributing(written, arms)}}
		}
	}
	return output
}

// namesOfArms lists the columns that an operation by name keeps.
func (b *binder) namesOfArms(how syntax.Arm, arms []*relation) *relation {
	names := b.newRelation(len(arms[0].slots))
	for _, id := range how.On {
		b.add(names, slot{column: b.columns.New(column{name: nameOf(id)}), span: id.Span})
	}
	if len(how.On) > 0 {
		return names
	}
	for i, arm := range arms {
		for _, s := range arm.slots {
			lacks := func(other *relation) bool { return other.closed() && b.listed(other, s.name) == nil }
			firstArmDecides := how.Mode == "left" || how.Mode == "inner"
			dropped := firstArmDecides && i > 0 || how.Mode == "inner" && slices.ContainsFunc(arms, lacks)
			if !dropped && b.listed(names, s.name) == nil {
				b.add(names, s)
			}
		}
	}
	return names
}
