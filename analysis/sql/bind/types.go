package bind

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

func (b *binder) boolean() types.Type {
	switch b.Dialect {
	case sqlite.Dialect:
		return types.Of(types.BigInt)
	case clickhouse.Dialect:
		return types.Type{} // Bool or UInt8, by the operator and the version
	}
	return types.Of(types.Bool)
}

func (b *binder) number(written string) value {
	written = strings.ReplaceAll(written, "_", "")
	whole, fraction, hasPoint := strings.Cut(written, ".")
	switch {
	case strings.ContainsFunc(written, func(r rune) bool { return r > '9' && r != 'e' && r != 'E' }):
		return value{} // hexadecimal, or with a suffix for its type
	case strings.ContainsAny(written, "eE"):
		if b.Dialect == postgres.Dialect || b.Dialect == redshift.Dialect || b.Dialect == snowflake.Dialect {
			return value{}
		}
		return typed(types.Double)
	case hasPoint:
		return b.fractionalNumber(len(whole)+len(fraction), len(fraction))
	}
	n, err := strconv.ParseInt(written, 10, 64)
	v := value{typ: types.Of(types.Integer), literal: types.NumberLiteral, written: written}
	switch {
	case err != nil || b.Dialect == clickhouse.Dialect:
		return value{}
	case b.Dialect == snowflake.Dialect:
		v.typ = types.Of(types.Decimal)
	case n > math.MaxInt32 || b.Dialect == bigquery.Dialect || b.Dialect == sqlite.Dialect:
		v.typ = types.Of(types.BigInt)
	}
	return v
}

func (b *binder) fractionalNumber(digits, scale int) value {
	switch {
	case b.Dialect == bigquery.Dialect || b.Dialect == sqlite.Dialect || b.Dialect == clickhouse.Dialect:
		return typed(types.Double)
	case b.Dialect != duckdb.Dialect:
		return typed(types.Decimal)
	case digits > widestDecimal:
		return typed(types.Double)
	}
	return value{typ: types.DecimalOf(digits, scale)}
}

const (
	widestDecimal = 38
	// widestFastDecimal is the most digits that DuckDB keeps in 64 bits, and tries not to pass.
	widestFastDecimal = 18
)

// unify is the value of a choice between two, as in CASE or COALESCE.
func (b *binder) unify(x, y value) value {
	switch {
	case x.literal == nullLiteral:
		return y
	case y.literal == nullLiteral:
		x.typ = b.computed(x.typ)
		return x
	case x.typ == y.typ:
		return value{typ: x.typ, literal: sameLiteral(x.literal, y.literal)}
	case !x.typ.Known() || !y.typ.Known() || b.Dialect == sqlite.Dialect || b.Dialect == clickhouse.Dialect:
		return value{}
	case b.adapts(x, y.typ):
		return value{typ: b.computed(y.typ)}
	case b.adapts(y, x.typ):
		return value{typ: b.computed(x.typ)}
	case b.isUnsureFit(x, y.typ) || b.isUnsureFit(y, x.typ):
		return value{}
	}
	return value{typ: b.commonType(x.typ, y.typ)}
}

// computed is a type after an expression has handed it on. PostgreSQL then forgets a decimal's digits.
func (b *binder) computed(t types.Type) types.Type {
	if b.Dialect == postgres.Dialect && t.Kind() == types.Decimal {
		return types.Of(types.Decimal)
	}
	return t
}

func sameLiteral(x, y types.Literal) types.Literal {
	if x == types.StringLiteral && y == types.StringLiteral {
		return x
	}
	return types.NotLiteral
}

// adapts reports whether a literal takes the type of the value beside it.
func (b *binder) adapts(v value, to types.Type) bool {
	switch v.literal {
	case types.StringLiteral:
		return b.Dialect == duckdb.Dialect || b.Dialect == postgres.Dialect || b.Dialect == bigquery.Dialect
	case types.NumberLiteral:
		return b.Dialect == duckdb.Dialect && len(v.written) < 3 && to.Kind().IsInteger()
	}
	return false
}

// isUnsureFit reports whether the result depends on whether a literal fits a narrow integer.
func (b *binder) isUnsureFit(v value, to types.Type) bool {
	return b.Dialect == duckdb.Dialect && v.literal == types.NumberLiteral && to.Kind().IsInteger() &&
		(to.Kind() < types.Integer || to.Kind() > types.HugeInt)
}

// unifyArms is unify for a set operation, where literals have become columns and DuckDB turns anything to text.
func (b *binder) unifyArms(x, y value) value {
	if b.Dialect != postgres.Dialect && b.Dialect != bigquery.Dialect {
		x, y = x.settled(), y.settled()
	}
	text := types.Of(types.Text)
	other := x.typ
	if other == text {
		other = y.typ
	}
	if family := other.Family(); b.Dialect == duckdb.Dialect && (x.typ == text || y.typ == text) &&
		(family == types.Numeric || family == types.Temporal || family == types.Boolean) {
		return value{typ: text}
	}
	result := b.unify(x, y)
	result.row = nil
	return result
}

// commonType is the type that holds two different known types.
func (b *binder) commonType(x, y types.Type) types.Type {
	if x.Kind() > y.Kind() {
		x, y = y, x
	}
	low, high := x.Kind(), y.Kind()
	switch {
	case x.Family() == types.Numeric && y.Family() == types.Numeric:
		return b.commonNumber(x, y)
	case low == types.Date && high == types.Timestamp, (low == types.Date || low == types.Timestamp) && high == types.TimestampTZ:
		return y
	case low == types.Bool && high.IsInteger() && b.Dialect == duckdb.Dialect:
		return y
	}
	return types.Type{}
}

// commonNumber is commonType for numbers, of which x has the lower kind.
func (b *binder) commonNumber(x, y types.Type) types.Type {
	low, high := x.Kind(), y.Kind()
	switch {
	case high <= types.HugeInt, high == types.Double:
		return y
	case high == types.Real:
		if b.Dialect == duckdb.Dialect || b.Dialect == trino.Dialect {
			return y
		}
	case high == types.Decimal && b.Dialect == duckdb.Dialect:
		return widerDecimal(x, y)
	case high == types.Decimal:
		return types.Of(types.Decimal)
	case low >= types.UTinyInt:
		return y
	}
	return types.Type{}
}

var integerDigits = map[types.Kind]int{
	types.TinyInt: 3, types.SmallInt: 5, types.Integer: 10, types.BigInt: 19, types.HugeInt: 38,
	types.UTinyInt: 3, types.USmallInt: 5, types.UInteger: 10, types.UBigInt: 20, types.UHugeInt: 38,
}

// digits are those before and after the point, of a decimal or an integer. Both are 0 when they aren't known.
func digits(t types.Type) (whole, scale int) {
	precision, scale := t.Digits()
	return precision - scale + integerDigits[t.Kind()], scale
}

func widerDecimal(x, y types.Type) types.Type {
	xWhole, xScale := digits(x)
	yWhole, yScale := digits(y)
	whole, scale := max(xWhole, yWhole), max(xScale, yScale)
	switch {
	case xWhole+xScale == 0 || yWhole+yScale == 0:
		return types.Type{}
	case whole+scale <= widestDecimal:
		return types.DecimalOf(whole+scale, scale)
	case x.Kind().IsInteger():
		return types.DecimalOf(widestDecimal, scale)
	}
	return types.DecimalOf(widestDecimal, widestDecimal-whole)
}

func (b *binder) memberType(of types.Type, member string) types.Type {
	if kind := of.Kind(); kind == types.Variant || kind == types.JSON || b.Dialect == snowflake.Dialect {
		if b.Dialect == snowflake.Dialect {
			return types.Of(types.Variant)
		}
		return of
	}
	t, _ := of.Field(member)
	return t
}

var booleanOperators = map[string]bool{
	"=": true, "<>": true, "<": true, ">": true, "<=": true, ">=": true, syntax.OpAnd: true, syntax.OpOr: true, syntax.OpNot: true,
	syntax.OpIs: true, syntax.OpDistinctFrom: true, syntax.OpIn: true, syntax.OpBetween: true, syntax.OpLike: true, syntax.OpOverlaps: true,
	"~~": true, "~~*": true, "!~": true, "~*": true, "!~*": true, "!~~": true, "!~~*": true, "@>": true, "<@": true,
}

func (b *binder) operatorValue(op *syntax.Op, args []value) value {
	first := args[0]
	switch op.Op {
	case "+", "-", "*", "/", "%", "//", syntax.OpDiv:
		if len(args) == 1 {
			return value{typ: first.typ, literal: first.literal}
		}
		for _, next := range args[1:] {
			first = value{typ: b.arithmetic(op.Op, first, next)}
		}
		return first
	case "||":
		if b.Dialect == duckdb.Dialect && slices.ContainsFunc(args, func(v value) bool { return v.literal == nullLiteral }) {
			return value{literal: nullLiteral}
		}
		return b.concatenation(args)
	case "->>":
		if b.Dialect != sqlite.Dialect {
			return typed(types.Text)
		}
	case "->":
		if b.Dialect == duckdb.Dialect {
			return typed(types.JSON)
		}
	case "**", "^":
		if b.Dialect == duckdb.Dialect {
			return typed(types.Double)
		}
	case syntax.OpCollate, syntax.OpSlice, syntax.OpPrior:
		return first.settled()
	case syntax.OpAtTimeZone:
		return value{typ: b.atTimeZone(first.typ)}
	case syntax.OpIndex:
		return b.element(first, op.Args[len(op.Args)-1])
	case syntax.OpArray:
		return b.arrayOf(b.unifyAll(args))
	}
	if booleanOperators[op.Op] || op.Op == "~" && len(args) == 2 {
		return value{typ: b.boolean()}
	}
	return value{}
}

func (b *binder) unifyAll(values []value) value {
	all := value{literal: nullLiteral}
	for _, v := range values {
		all = b.unify(all, v)
	}
	return all.settled()
}

func (b *binder) arrayOf(element value) value {
	return value{typ: types.ArrayOf(element.typ), row: element.row, rowKind: element.rowKind}
}

func (b *binder) element(of value, index syntax.Expr) value {
	if key, isLiteral := index.(*syntax.Literal); isLiteral && of.typ.Kind() != types.Array && of.typ.Kind() != types.Map {
		if of.typ.Kind() == types.Text && b.Dialect == duckdb.Dialect {
			return typed(types.Text)
		}
		return value{typ: b.memberType(of.typ, key.Text)}
	}
	return b.elementOf(of)
}

func (b *binder) elementOf(of value) value {
	switch {
	case b.Dialect == snowflake.Dialect:
		return typed(types.Variant)
	case of.typ.Kind() == types.Array:
		return value{typ: of.typ.Element(), row: of.row, rowKind: of.rowKind}
	}
	return value{typ: of.typ.Element()}
}

func (b *binder) atTimeZone(t types.Type) types.Type {
	switch {
	case b.Dialect == trino.Dialect && t.Family() == types.Temporal && t.Kind() >= types.Timestamp:
		return types.Of(types.TimestampTZ)
	case b.Dialect != duckdb.Dialect && b.Dialect != postgres.Dialect && b.Dialect != redshift.Dialect:
	case t.Kind() == types.Timestamp:
		return types.Of(types.TimestampTZ)
	case t.Kind() == types.TimestampTZ:
		return types.Of(types.Timestamp)
	}
	return types.Type{}
}

// concatenation is text as soon as one side is, since lists and bytes join only their own kind.
func (b *binder) concatenation(args []value) value {
	hasText, allKnown := false, true
	for _, v := range args {
		if family := v.typ.Family(); family == types.Nested || family == types.Binary {
			return b.unifyAll(args)
		}
		hasText = hasText || v.typ.Kind() == types.Text
		allKnown = allKnown && v.typ.Family() != types.NoFamily
	}
	if hasText || allKnown {
		return typed(types.Text)
	}
	return value{}
}
