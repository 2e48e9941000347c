package bind

import (
	"iter"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// Row is the columns of a table or a query, as Info shows them.
type Row struct{ relation *relation }

// Len counts the columns that are known.
func (r Row) Len() int { return len(r.relation.slots) }

// Column is the column at a position.
func (r Row) Column(position int) Value { return Value{r.relation.slots[position].column} }

// Span is where a select list names the column at a position, or has the `*` that brings it.
func (r Row) Span(position int) text.RenderedSpan { return r.relation.slots[position].span }

// Table is the table from which a `*` brings the column at a position, or nil.
func (r Row) Table(position int) syntax.Table { return r.relation.slots[position].source.written() }

// Closed reports whether there are no other columns.
func (r Row) Closed() bool { return r.relation.closed() }

// Advisory reports whether the columns rest on a catalog, which may be old.
func (r Row) Advisory() bool { return r.relation.advisory }

// Value is a column, as Info shows it. Values can be compared and used as keys. A `*` hands on the same Value,
// and so does each reading of a CTE or a node: it takes the Table beside it to tell the sides of a self-join apart.
type Value struct{ column *column }

// Exists is false for the zero Value.
func (v Value) Exists() bool { return v.column != nil }

// Name is the column's name, as it was written.
func (v Value) Name() string { return v.column.text }

// Type may be unknown.
func (v Value) Type() types.Type { return v.column.typ }

// Unsure reports whether the column may not be there: it is guessed, or comes from a list that may be old.
func (v Value) Unsure() bool { return v.column.unsure }

// Table is the node whose own column it is, or nil.
func (v Value) Table() *Table { return v.column.table }

// Listed reports whether it is one of the known columns of its Table.
func (v Value) Listed() bool { return v.column.listed }

// Lineage is where the column comes from.
func (v Value) Lineage() ColumnLineage {
	lineage, _ := v.column.flow.export(nil)
	return lineage
}

// Constant reports whether it comes from no column at all.
func (v Value) Constant() bool { return len(v.column.flow) == 0 }

// Unknown reports whether it rests on a name that has been reported as unknown.
func (v Value) Unknown() bool { return hasStop(v.column.flow, unknownStop) }

// RepeatsUpstream reports whether it and another are two columns of one name in a node that is refused for that.
func (v Value) RepeatsUpstream(other Value) bool {
	table := v.column.table
	return v != other && table != nil && table == other.column.table && table.Stored
}

// Lists reports whether a known column has a name, in any letter case.
func (r Row) Lists(written string) bool { return r.relation.alike(newName(written, false)) != nil }

// Repeats yields the position of each column whose name an earlier one has, and that of the first one.
// It leaves out those that the engine drops in favour of the first.
func (info *Info) Repeats(r Row) iter.Seq2[int, int] {
	return func(yield func(repeat, first int) bool) {
		b, of := info.binder, r.relation
		for i := b.firstRepeat(of, 0); i >= 0; i = b.firstRepeat(of, i+1) {
			if !of.slots[i].yields && !yield(i, b.find(of, of.slots[i].name, -1)) {
				return
			}
		}
	}
}

// SameTable reports whether the engine takes two names for those of one table or CTE.
func (info *Info) SameTable(x, y syntax.Ident) bool { return info.binder.same(nameOf(x), nameOf(y)) }

// HasHole reports whether a node's text holds a hole.
func (info *Info) HasHole(node syntax.Node) bool { return info.binder.holdsHole(node.Extent()) }
