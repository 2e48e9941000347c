package bind

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/dialect"
	"runnel/analysis/sql"
	"runnel/analysis/sqltype"
)

// settled is a value that is no longer a literal, as after it has passed through a function. NULL stays without a type.
func (v value) settled() value {
	if v.literal != nullLiteral {
		v.literal = notLiteral
	}
	return v
}

func typed(kind sqltype.Kind) value { return value{typ: sqltype.Of(kind)} }

func (b *binder) boolean() sqltype.Type {
	switch b.Dialect {
	case dialect.SQLite:
		return sqltype.Of(sqltype.BigInt)
	case dialect.ClickHouse:
		return sqltype.Type{} // Bool or UInt8, by the operator and the version
	}
	return sqltype.Of(sqltype.Bool)
}

func (b *binder) number(written string) value {
	written = strings.ReplaceAll(written, "_", "")
	whole, fraction, hasPoint := strings.Cut(written, ".")
	switch {
	case strings.ContainsFunc(written, func(r rune) bool { return r > '9' && r != 'e' && r != 'E' }):
		return value{} // hexadecimal, or with a suffix for its type
	case strings.ContainsAny(written, "eE"):
		if b.Dialect == dialect.Postgres || b.Dialect == dialect.Redshift || b.Dialect == dialect.Snowflake {
			return value{}
		}
		return typed(sqltype.Double)
	case hasPoint:
		return b.fractionalNumber(len(whole)+len(fraction), len(fraction))
	}
	n, err := strconv.ParseInt(written, 10, 64)
	v := value{typ: sqltype.Of(sqltype.Integer), literal: integerLiteral}
	switch {
	case err != nil || b.Dialect == dialect.ClickHouse:
		return value{}
	case b.Dialect == dialect.Snowflake:
		v.typ = sqltype.Of(sqltype.Decimal)
	case n > math.MaxInt32 || b.Dialect == dialect.BigQuery || b.Dialect == dialect.SQLite:
		v.typ = sqltype.Of(sqltype.BigInt)
	}
	if n <= math.MaxInt8 {
		v.literal = smallLiteral
	}
	return v
}

func (b *binder) fractionalNumber(digits, scale int) value {
	switch {
	case b.Dialect == dialect.BigQuery || b.Dialect == dialect.SQLite || b.Dialect == dialect.ClickHouse:
		return typed(sqltype.Double)
	case b.Dialect != dialect.DuckDB:
		return typed(sqltype.Decimal)
	case digits > widestDecimal:
		return typed(sqltype.Double)
	}
	return value{typ: sqltype.DecimalOf(digits, scale)}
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
	case !x.typ.Known() || !y.typ.Known() || b.Dialect == dialect.SQLite || b.Dialect == dialect.ClickHouse:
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
func (b *binder) computed(t sqltype.Type) sqltype.Type {
	if b.Dialect == dialect.Postgres && t.Kind() == sqltype.Decimal {
		return sqltype.Of(sqltype.Decimal)
	}
	return t
}

func sameLiteral(x, y literal) literal {
	if x == stringLiteral && y == stringLiteral {
		return x
	}
	return notLiteral
}

// adapts reports whether a literal takes the type of the value beside it.
func (b *binder) adapts(v value, to sqltype.Type) bool {
	switch v.literal {
	case stringLiteral:
		return b.Dialect == dialect.DuckDB || b.Dialect == dialect.Postgres || b.Dialect == dialect.BigQuery
	case smallLiteral:
		return b.Dialect == dialect.DuckDB && to.Kind().IsInteger()
	}
	return false
}

// isUnsureFit reports whether the result depends on whether a literal fits a narrow integer.
func (b *binder) isUnsureFit(v value, to sqltype.Type) bool {
	return b.Dialect == dialect.DuckDB && v.literal == integerLiteral && to.Kind().IsInteger() &&
		(to.Kind() < sqltype.Integer || to.Kind() > sqltype.HugeInt)
}

// unifyArms is unify for a set operation, where literals have become columns and DuckDB turns anything to text.
func (b *binder) unifyArms(x, y value) value {
	if b.Dialect != dialect.Postgres && b.Dialect != dialect.BigQuery {
		x, y = x.settled(), y.settled()
	}
	text := sqltype.Of(sqltype.Text)
	other := x.typ
	if other == text {
		other = y.typ
	}
	if family := other.Family(); b.Dialect == dialect.DuckDB && (x.typ == text || y.typ == text) &&
		(family == sqltype.Numeric || family == sqltype.Temporal || family == sqltype.Boolean) {
		return value{typ: text}
	}
	result := b.unify(x, y)
	result.row = nil
	return result
}

// commonType is the type that holds two different known types.
func (b *binder) commonType(x, y sqltype.Type) sqltype.Type {
	if x.Kind() > y.Kind() {
		x, y = y, x
	}
	low, high := x.Kind(), y.Kind()
	switch {
	case x.Family() == sqltype.Numeric && y.Family() == sqltype.Numeric:
		return b.commonNumber(x, y)
	case low == sqltype.Date && high == sqltype.Timestamp, (low == sqltype.Date || low == sqltype.Timestamp) && high == sqltype.TimestampTZ:
		return y
	case low == sqltype.Bool && high.IsInteger() && b.Dialect == dialect.DuckDB:
		return y
	}
	return sqltype.Type{}
}

// commonNumber is commonType for numbers, of which x has the lower kind.
func (b *binder) commonNumber(x, y sqltype.Type) sqltype.Type {
	low, high := x.Kind(), y.Kind()
	switch {
	case high <= sqltype.HugeInt, high == sqltype.Double:
		return y
	case high == sqltype.Real:
		if b.Dialect == dialect.DuckDB || b.Dialect == dialect.Trino {
			return y
		}
	case high == sqltype.Decimal && b.Dialect == dialect.DuckDB:
		return widerDecimal(x, y)
	case high == sqltype.Decimal:
		return sqltype.Of(sqltype.Decimal)
	case low >= sqltype.UTinyInt:
		return y
	}
	return sqltype.Type{}
}

var integerDigits = map[sqltype.Kind]int{
	sqltype.TinyInt: 3, sqltype.SmallInt: 5, sqltype.Integer: 10, sqltype.BigInt: 19, sqltype.HugeInt: 38,
	sqltype.UTinyInt: 3, sqltype.USmallInt: 5, sqltype.UInteger: 10, sqltype.UBigInt: 20, sqltype.UHugeInt: 38,
}

// digits are those before and after the point, of a decimal or an integer. Both are 0 when they aren't known.
func digits(t sqltype.Type) (whole, scale int) {
	precision, scale := t.Digits()
	return precision - scale + integerDigits[t.Kind()], scale
}

func widerDecimal(x, y sqltype.Type) sqltype.Type {
	xWhole, xScale := digits(x)
	yWhole, yScale := digits(y)
	whole, scale := max(xWhole, yWhole), max(xScale, yScale)
	switch {
	case xWhole+xScale == 0 || yWhole+yScale == 0:
		return sqltype.Type{}
	case whole+scale <= widestDecimal:
		return sqltype.DecimalOf(whole+scale, scale)
	case x.Kind().IsInteger():
		return sqltype.DecimalOf(widestDecimal, scale)
	}
	return sqltype.DecimalOf(widestDecimal, widestDecimal-whole)
}

func (b *binder) memberType(of sqltype.Type, member string) sqltype.Type {
	if kind := of.Kind(); kind == sqltype.Variant || kind == sqltype.JSON || b.Dialect == dialect.Snowflake {
		if b.Dialect == dialect.Snowflake {
			return sqltype.Of(sqltype.Variant)
		}
		return of
	}
	t, _ := of.Field(member)
	return t
}

var booleanOperators = map[string]bool{
	"=": true, "<>": true, "<": true, ">": true, "<=": true, ">=": true, sql.OpAnd: true, sql.OpOr: true, sql.OpNot: true,
	sql.OpIs: true, sql.OpDistinctFrom: true, sql.OpIn: true, sql.OpBetween: true, sql.OpLike: true, sql.OpOverlaps: true,
	"~~": true, "~~*": true, "!~": true, "~*": true, "!~*": true, "!~~": true, "!~~*": true, "@>": true, "<@": true,
}

func (b *binder) operatorValue(op *sql.Op, args []value) value {
	first := args[0]
	switch op.Op {
	case "+", "-", "*", "/", "%", "//", sql.OpDiv:
		if len(args) == 1 {
			return value{typ: first.typ, literal: first.literal}
		}
		for _, next := range args[1:] {
			first = value{typ: b.arithmetic(op.Op, first, next)}
		}
		return first
	case "||":
		if b.Dialect == dialect.DuckDB && slices.ContainsFunc(args, func(v value) bool { return v.literal == nullLiteral }) {
			return value{literal: nullLiteral}
		}
		return b.concatenation(args)
	case "->>":
		if b.Dialect != dialect.SQLite {
			return typed(sqltype.Text)
		}
	case "->":
		if b.Dialect == dialect.DuckDB {
			return typed(sqltype.JSON)
		}
	case "**", "^":
		if b.Dialect == dialect.DuckDB {
			return typed(sqltype.Double)
		}
	case sql.OpCollate, sql.OpSlice, sql.OpPrior:
		return first.settled()
	case sql.OpAtTimeZone:
		return value{typ: b.atTimeZone(first.typ)}
	case sql.OpIndex:
		return b.element(first, op.Args[len(op.Args)-1])
	case sql.OpArray:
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
	return value{typ: sqltype.ArrayOf(element.typ), row: element.row, rowKind: element.rowKind}
}

func (b *binder) element(of value, index sql.Expr) value {
	if key, isLiteral := index.(*sql.Literal); isLiteral && of.typ.Kind() != sqltype.Array && of.typ.Kind() != sqltype.Map {
		if of.typ.Kind() == sqltype.Text && b.Dialect == dialect.DuckDB {
			return typed(sqltype.Text)
		}
		return value{typ: b.memberType(of.typ, key.Text)}
	}
	return b.elementOf(of)
}

func (b *binder) elementOf(of value) value {
	switch {
	case b.Dialect == dialect.Snowflake:
		return typed(sqltype.Variant)
	case of.typ.Kind() == sqltype.Array:
		return value{typ: of.typ.Element(), row: of.row, rowKind: of.rowKind}
	}
	return value{typ: of.typ.Element()}
}

func (b *binder) atTimeZone(t sqltype.Type) sqltype.Type {
	switch {
	case b.Dialect == dialect.Trino && t.Family() == sqltype.Temporal && t.Kind() >= sqltype.Timestamp:
		return sqltype.Of(sqltype.TimestampTZ)
	case b.Dialect != dialect.DuckDB && b.Dialect != dialect.Postgres && b.Dialect != dialect.Redshift:
	case t.Kind() == sqltype.Timestamp:
		return sqltype.Of(sqltype.TimestampTZ)
	case t.Kind() == sqltype.TimestampTZ:
		return sqltype.Of(sqltype.Timestamp)
	}
	return sqltype.Type{}
}

// concatenation is text as soon as one side is, since lists and bytes join only their own kind.
func (b *binder) concatenation(args []value) value {
	hasText, allKnown := false, true
	for _, v := range args {
		if family := v.typ.Family(); family == sqltype.Nested || family == sqltype.Binary {
			return b.unifyAll(args)
		}
		hasText = hasText || v.typ.Kind() == sqltype.Text
		allKnown = allKnown && v.typ.Family() != sqltype.NoFamily
	}
	if hasText || allKnown {
		return typed(sqltype.Text)
	}
	return value{}
}
