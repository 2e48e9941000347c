package bind

import (
	"slices"

	"runnel/analysis/sql"
)

func (b *binder) setOperation(op *sql.SetOp, s *scope, owner *cte) *relation {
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

func sameMatching(x, y sql.Arm) bool {
	return x.ByName == y.ByName && x.Mode == y.Mode && len(x.On) == 0 && len(y.On) == 0
}

func (b *binder) mergeByPosition(written []sql.Arm, arms []*relation) *relation {
	first := arms[0]
	b.checkWidths(written, arms)
	output := b.newRelation(len(first.slots))
	output.inheritDoubts(first)
	for i, s := range first.slots {
		merged := b.merge(written, arms, func(arm *relation) *column {
			switch {
			case arm == first:
				return s.column
			case first.closed() && arm.closed() && i < len(arm.slots):
				return arm.slots[i].column
			}
			return b.counterpart(first, arm, i)
		}, s.name)
		b.nameAfter(merged, s.column)
		merged.unsure, merged.defined = s.unsure, s.defined
		b.add(output, slot{column: merged, span: s.span})
	}
	if !first.closed() {
		output.rests = []rest{{because: first.openBecause(), arms: contributing(written, arms)}}
	}
	return output
}

// counterpart finds a column's match when positions aren't known. Arms that are meant to line up
// nearly always agree in their names, so it goes by those, but trusts no type.
func (b *binder) counterpart(first, arm *relation, i int) *column {
	n := first.slots[i].name
	c := b.member(arm, n)
	if c == nil {
		return b.unknownColumn(n, placeStop)
	}
	return b.columns.put(column{name: n, flow: c.flow})
}

func contributing(written []sql.Arm, arms []*relation) []*relation {
	kept := arms[:1:1]
	for i, arm := range arms[1:] {
		if written[i+1].Op != "except" {
			kept = append(kept, arm)
		}
	}
	return kept
}

// merge makes one column out of the column that pick finds in each arm. What EXCEPT subtracts only filters.
func (b *binder) merge(written []sql.Arm, arms []*relation, pick func(*relation) *column, n name) *column {
	all, mark := value{literal: nullLiteral}, len(b.stack)
	b.spend(len(arms))
	for i, arm := range arms {
		c := pick(arm)
		if c == nil {
			continue
		}
		all = b.unifyArms(all, c.value)
		top := len(b.stack)
		b.push(c.flow)
		if i > 0 && written[i].Op == "except" {
			b.consume(top, Filtered)
		} else if !c.alike(n) {
			b.raise(top, Renamed)
		}
	}
	return b.columns.put(column{name: n, value: all.settled(), flow: b.collect(mark)})
}

func (b *binder) mergeByName(written []sql.Arm, arms []*relation) *relation {
	names := b.namesOfArms(written[1], arms)
	output := b.newRelation(len(names.slots))
	for _, s := range names.slots {
		var parts []*column
		merged := b.merge(written, arms, func(arm *relation) *column {
			c := b.member(arm, s.name)
			if c != nil && b.Detail {
				parts = append(parts, c)
			}
			return c
		}, s.name)
		merged.namedAfter, merged.unsure, merged.defined = parts, s.unsure, s.defined
		b.add(output, slot{column: merged, span: s.span})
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
func (b *binder) namesOfArms(how sql.Arm, arms []*relation) *relation {
	names := b.newRelation(len(arms[0].slots))
	for _, id := range how.On {
		b.add(names, slot{column: b.columns.put(column{name: nameOf(id)}), span: id.Span})
	}
	if len(how.On) > 0 {
		return names
	}
	for i, arm := range arms {
		for _, s := range arm.slots {
			lacks := func(other *relation) bool { return other.closed() && b.listed(other, s.name) == nil }
			dropped := how.Mode == "left" && i > 0 || how.Mode == "inner" && (i > 0 || slices.ContainsFunc(arms, lacks))
			if !dropped && b.listed(names, s.name) == nil {
				b.add(names, s)
			}
		}
	}
	return names
}
