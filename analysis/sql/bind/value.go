package bind

import "runnel/analysis/sql/types"

// value is what is known about an expression, apart from its origins.
type value struct {
	typ types.Type
	// row has the fields of a whole row or a struct that the query itself makes, or of an array's elements.
	// They keep their own lineage, after a step of rowKind.
	row     *relation
	rowKind Kind
	// basis is what the type rests on. A value whose type follows from another's must take its basis too: see as.
	basis types.Basis
	// literal marks a constant, and written is the text of a string or a number.
	literal types.Literal
	written string
}

const nullLiteral = types.Null

func typed(kind types.Kind) value { return value{typ: types.Of(kind)} }

// listedValue is the value of a table's column.
func listedValue(table *Table, listed Column) value {
	v := value{typ: listed.Type, basis: listed.Basis}
	if table.Node == "" {
		v.basis |= types.FromCatalog // The model's own table is from an earlier build.
	}
	return v
}

// as is a value whose type follows from that of v, as an element's does from its array's.
func (v value) as(t types.Type) value { return value{typ: t, basis: v.basis} }

// settled is a value that is no longer a literal, as after it has passed through a function. NULL stays without a type.
func (v value) settled() value {
	if v.literal != nullLiteral {
		v.literal, v.written = types.NotLiteral, ""
	}
	return v
}

func (v value) operand() types.Operand {
	return types.Operand{Type: v.typ, Literal: v.literal, Written: v.written}
}

// basisOf is the basis of a type that follows from those of some values.
func basisOf(values []value) (basis types.Basis) {
	for _, v := range values {
		basis |= v.basis
	}
	return basis
}
