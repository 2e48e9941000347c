package grain

import (
	"slices"

	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// surrogate is an output that is a hash of some operands.
type surrogate struct {
	name     string
	operands []operand
}

// exportSurrogates hands on that a hash's operands decide it, so that a test of the hash makes them a key too.
func (f *frame) exportSurrogates(surrogates []surrogate, columns *named) (parts []facts.Part) {
	for _, s := range surrogates {
		var operands set
		for _, o := range s.operands {
			operands.add(f.termOf(o))
		}
		if setOf(columns.terms...).covers(operands) {
			parts = append(parts, facts.Part{Columns: facts.Names{s.name}, Keys: []facts.Key{{Columns: columns.namesOf(operands)}}})
		}
	}
	return parts
}

// exportParts says which columns come from which of the joined rows, where that tells more than the keys do.
func (f *frame) exportParts(outputs []output, columns *named) (parts []facts.Part) {
	var reads [][]operand
	starred, _ := f.openStars()
	for _, t := range f.tables {
		for _, p := range t.parts {
			made := facts.Part{Padded: f.isPadded(t, p)}
			if !f.thinned {
				made.Repeats = f.exportRepeats(t, p, columns)
			}
			if f.hasOwnKeys(t, p) {
				made.Keys = f.keysOf(p.row, columns)
			}
			if !made.Padded && len(made.Repeats)+len(made.Keys) == 0 {
				continue
			}
			if reads == nil {
				reads = f.readsOf(outputs, slices.ContainsFunc(f.tables, (*table).hasRepeats))
			}
			for i, out := range outputs {
				if t.holdsAll(p, reads[i]) && !slices.ContainsFunc(made.Repeats, func(r facts.Repeat) bool { return isPerUnit(reads[i], &r) }) {
					f.names = append(f.names, out.name)
				}
			}
			made.Columns = f.takeNames()
			made.Rest = len(starred) == 1 && starred[0] == t && (p.Part == nil || p.Rest) && !f.Node.OpenItems
			if len(made.Columns) > 0 || made.Rest {
				parts = append(parts, made)
			}
		}
	}
	// Those that may give a finding are the last to be dropped.
	slices.SortStableFunc(parts, func(a, b facts.Part) int { return min(len(b.Repeats), 1) - min(len(a.Repeats), 1) })
	return parts
}

// hasOwnKeys reports whether a part has keys. Those of a whole table don't count if they are the select's keys too.
func (f *frame) hasOwnKeys(t *table, p *part) bool {
	if p.Part != nil {
		return len(p.Keys) > 0
	}
	return len(t.known.Keys) > 0 && !closure(f.rules, setOf(p.row), f.notNull).has(f.self)
}

// readsOf lists the columns that each output reads. It has none for one that they don't decide, or that only tests them.
// Expressions matter only where they may be summed, so they are left out unless asked for.
func (f *frame) readsOf(outputs []output, ofExpressions bool) [][]operand {
	reads := f.readLists.Take(len(outputs))
	all := f.reads
	defer func() { f.reads = all }()
	for i, out := range outputs {
		start := len(all)
		f.steps = 0
		switch {
		case out.name == "":
		case out.table != nil:
			all = append(all, out.operand)
		case out.expr == nil || !ofExpressions || !f.passesValue(out.expr) || !f.eachColumn(out.expr, func(o operand) { all = append(all, o) }):
			all = all[:start]
		}
		reads[i] = all[start:]
	}
	return reads
}

// passesValue reports whether a column's value can reach an expression's, as it can't in CASE WHEN x THEN 1 ELSE 0 END.
func (f *frame) passesValue(e syntax.Expr) bool {
	switch e := f.operandOf(e).expr.(type) {
	case *syntax.Case:
		return slices.ContainsFunc(e.Then, f.passesValue) || e.Else != nil && f.passesValue(e.Else)
	case *syntax.Cast:
		return f.passesValue(e.Expr)
	case *syntax.Literal:
		return false
	case *syntax.Op:
		return slices.Contains([]string{"+", "-", "*", "/", "||"}, e.Op) && slices.ContainsFunc(e.Args, f.passesValue)
	case *syntax.Call:
		if isChoice(e) {
			return slices.ContainsFunc(e.Args[1:], f.passesValue)
		}
		return slices.ContainsFunc(e.Args, f.passesValue)
	}
	return true
}

func isChoice(call *syntax.Call) bool {
	return len(call.Args) > 1 && facts.Names{"if", "iff", "iif", "nvl2"}.Has(call.Func.Name)
}

// holdsAll reports whether there are some columns, and all are in one part of the table.
func (t *table) holdsAll(p *part, columns []operand) bool {
	return len(columns) > 0 && !slices.ContainsFunc(columns, func(o operand) bool { return o.table != t || !t.holds(p, o.column) })
}

// isPadded reports whether an outer join gives nulls for a part, and no condition takes those rows out again.
func (f *frame) isPadded(t *table, p *part) bool {
	padded := t.padded
	if p.Part != nil {
		padded = p.Padded
	}
	return padded && !f.rules[p.rule].to.meets(f.notNull)
}
