package bind

import (
	"runnel/analysis/dialect"
	"runnel/analysis/sqltype"
)

// arithmetic is the type of x op y.
func (b *binder) arithmetic(op string, x, y value) sqltype.Type {
	switch {
	case x.typ.Family() == sqltype.Temporal || y.typ.Family() == sqltype.Temporal:
		return b.timeArithmetic(op, x.typ, y.typ)
	case x.typ.Family() != sqltype.Numeric || y.typ.Family() != sqltype.Numeric:
		return sqltype.Type{}
	case b.Dialect == dialect.ClickHouse && op == "/" && x.typ.Kind() != sqltype.Decimal && y.typ.Kind() != sqltype.Decimal:
		return sqltype.Of(sqltype.Double)
	case b.Dialect == dialect.ClickHouse:
		return sqltype.Type{}
	case b.Dialect == dialect.SQLite && x.typ != y.typ && max(x.typ.Kind(), y.typ.Kind()) == sqltype.Double:
		return sqltype.Of(sqltype.Double)
	}
	common := b.unify(x, y).typ
	switch {
	case op == "/":
		return b.quotient(common, x.typ, y.typ)
	case op == "div" || b.Dialect == dialect.DuckDB && op == "//" && !common.Kind().IsInteger():
		return sqltype.Type{}
	case common.Kind() != sqltype.Decimal:
		return common
	case b.Dialect == dialect.DuckDB:
		return decimalArithmetic(op, x.typ, y.typ)
	}
	return sqltype.Of(sqltype.Decimal)
}

func (b *binder) quotient(common, x, y sqltype.Type) sqltype.Type {
	switch kind := common.Kind(); {
	case b.Dialect == dialect.DuckDB:
		if x.Kind() != sqltype.Double && y.Kind() != sqltype.Double && (x.Kind() == sqltype.Real || y.Kind() == sqltype.Real) {
			return sqltype.Of(sqltype.Real)
		}
		return sqltype.Of(sqltype.Double)
	case kind == sqltype.Double:
	case b.Dialect == dialect.Any:
		return sqltype.Type{}
	case kind == sqltype.Decimal:
		return sqltype.Of(sqltype.Decimal)
	case kind != sqltype.Unknown && (b.Dialect == dialect.BigQuery || b.Dialect == dialect.Databricks):
		return sqltype.Of(sqltype.Double)
	}
	return common
}

// decimalArithmetic follows DuckDB, which widens a result but keeps it in 64 bits if both sides were.
func decimalArithmetic(op string, x, y sqltype.Type) sqltype.Type {
	xWhole, xScale := digits(x)
	yWhole, yScale := digits(y)
	widest := max(xWhole+xScale, yWhole+yScale)
	var precision, scale int
	switch op {
	case "+", "-":
		scale = max(xScale, yScale)
		precision = max(xWhole, yWhole) + scale + 1
	case "*":
		precision, scale = xWhole+xScale+yWhole+yScale, xScale+yScale
	}
	if precision == 0 || xWhole+xScale == 0 || yWhole+yScale == 0 || scale > widestDecimal {
		return sqltype.Type{}
	}
	if precision > widestFastDecimal && widest <= widestFastDecimal && (op != "*" || scale < widestFastDecimal) {
		precision = widestFastDecimal
	}
	return sqltype.DecimalOf(min(precision, widestDecimal), scale)
}

func (b *binder) timeArithmetic(op string, x, y sqltype.Type) sqltype.Type {
	if op == "+" && (x.Kind() == sqltype.Interval || x.Kind().IsInteger()) {
		x, y = y, x
	}
	left, right := x.Kind(), y.Kind()
	isPoint := func(k sqltype.Kind) bool {
		return k == sqltype.Date || k == sqltype.Timestamp || k == sqltype.TimestampTZ
	}
	likePostgres := b.Dialect == dialect.DuckDB || b.Dialect == dialect.Postgres || b.Dialect == dialect.Redshift
	switch {
	case b.Dialect == dialect.SQLite:
	case op == "*" || op == "/":
		if x.Family() == sqltype.Numeric && right == sqltype.Interval || left == sqltype.Interval && y.Family() == sqltype.Numeric {
			return sqltype.Of(sqltype.Interval)
		}
	case op != "+" && op != "-":
	case x.Family() != sqltype.Temporal:
	case right == sqltype.Interval && left != sqltype.Date, left == sqltype.Date && right.IsInteger():
		return x
	case right == sqltype.Interval && b.Dialect == dialect.Trino:
		return x
	case !likePostgres:
	case right == sqltype.Interval:
		return sqltype.Of(sqltype.Timestamp)
	case left == sqltype.Date && right == sqltype.Date && b.Dialect == dialect.DuckDB:
		return sqltype.Of(sqltype.BigInt)
	case left == sqltype.Date && right == sqltype.Date:
		return sqltype.Of(sqltype.Integer)
	case isPoint(left) && isPoint(right):
		return sqltype.Of(sqltype.Interval)
	}
	return sqltype.Type{}
}
