package bind

import (
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// value is what is known about an expression, apart from its origins.
type value struct {
	typ types.Type
	// row has the fields of a whole row or a struct that the query itself makes, or of an array's elements.
	// They keep their own lineage, after a step of rowKind.
	row     *relation
	rowKind Kind
	// basis is what the type rests on. A value whose type follows from another's must take its basis too: see as.
	basis types.Basis
	// literal marks a constant. For a string or a number as written, constant has its text, and negative its sign.
	literal  types.Literal
	negative bool
	constant *syntax.Literal
	// node is the expression that gave the value, for messages. It is nil for a table's column.
	node syntax.Expr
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
		v.literal, v.constant = types.NotLiteral, nil
	}
	return v
}

func (v value) operand() types.Operand {
	operand := types.Operand{Type: v.typ, Literal: v.literal, Negative: v.negative}
	if v.constant != nil {
		operand.Written = v.constant.Text
	}
	return operand
}

// isUnknown reports whether nothing is known of the type. NULL has no type, and yet is known.
func (v value) isUnknown() bool { return !v.typ.Known() && v.literal != nullLiteral }

// basisOf is the basis of a type that follows from those of some values.
func basisOf(values []value) (basis types.Basis) {
	for _, v := range values {
		basis |= v.basis
	}
	return basis
}

// asColumn is a value as a query outside its own sees it: no longer a literal, and on some engines with a type for NULL.
func (b *binder) asColumn(v value) value {
	if kind := b.Dialect.Types.Literals.NullColumn; v.literal == nullLiteral && kind != types.Unknown {
		return value{typ: types.Of(kind), basis: v.basis | types.OnlyNull, node: v.node}
	}
	return v.settled()
}

// settleColumns applies asColumn to the row of a subquery, a CTE or the whole query.
func (b *binder) settleColumns(r *relation) *relation {
	for _, s := range r.slots {
		if s.literal != types.NotLiteral {
			s.value = b.asColumn(s.value)
		}
	}
	return r
}

func (b *binder) literal(l *syntax.Literal) value {
	system := b.Dialect.Types
	switch l.Kind {
	case syntax.LitNull:
		return value{literal: nullLiteral}
	case syntax.LitBool:
		return typed(system.Literals.Boolean)
	case syntax.LitString:
		return value{typ: types.Of(types.Text), literal: types.StringLiteral, constant: l}
	case syntax.LitBytes:
		return typed(system.Literals.Bytes)
	case syntax.LitNumber:
		return b.number(l, false)
	case syntax.LitParam:
		isPosition := l.Text[0] == '#' || l.Text[0] == '$' && b.names.DollarPositions && l.Text[len(l.Text)-1] <= '9'
		if isPosition {
			b.push(b.stopped(&stop{byPosition, "it is taken by its position"}))
		}
	}
	return value{}
}

func (b *binder) number(l *syntax.Literal, negative bool) value {
	return value{typ: b.Dialect.Types.Number(l.Text, negative).Type, literal: types.NumberLiteral, constant: l, negative: negative}
}
