package bind

import (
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

// Lineage is where the column comes from.
func (v Value) Lineage() ColumnLineage {
	lineage, _ := v.column.flow.export(nil)
	return lineage
}
