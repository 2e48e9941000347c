package bind

import (
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/databricks"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/types"
)

// arithmetic is the type of x op y.
func (b *binder) arithmetic(op string, x, y value) types.Type {
	switch {
	case x.typ.Family() == types.Temporal || y.typ.Family() == types.Temporal:
		return b.timeArithmetic(op, x.typ, y.typ)
	case x.typ.Family() != types.Numeric || y.typ.Family() != types.Numeric:
		return types.Type{}
	case b.Dialect == clickhouse.Dialect && op == "/" && x.typ.Kind() != types.Decimal && y.typ.Kind() != types.Decimal:
		return types.Of(types.Double)
	case b.Dialect == clickhouse.Dialect:
		return types.Type{}
	case b.Dialect == sqlite.Dialect && x.typ != y.typ && max(x.typ.Kind(), y.typ.Kind()) == types.Double:
		return types.Of(types.Double)
	}
	common := b.unify(x, y).typ
	switch {
	case op == "/":
		return b.quotient(common, x.typ, y.typ)
	case op == "div" || b.Dialect == duckdb.Dialect && op == "//" && !common.Kind().IsInteger():
		return types.Type{}
	case common.Kind() != types.Decimal:
		return common
	case b.Dialect == duckdb.Dialect:
		return decimalArithmetic(op, x.typ, y.typ)
	}
	return types.Of(types.Decimal)
}

func (b *binder) quotient(common, x, y types.Type) types.Type {
	switch kind := common.Kind(); {
	case b.Dialect == duckdb.Dialect:
		if x.Kind() != types.Double && y.Kind() != types.Double && (x.Kind() == types.Real || y.Kind() == types.Real) {
			return types.Of(types.Real)
		}
		return types.Of(types.Double)
	case kind == types.Double:
	case b.Dialect == dialects.Any:
		return types.Type{}
	case kind == types.Decimal:
		return types.Of(types.Decimal)
	case kind != types.Unknown && (b.Dialect == bigquery.Dialect || b.Dialect == databricks.Dialect):
		return types.Of(types.Double)
	}
	return common
}

// decimalArithmetic follows DuckDB, which widens a result but keeps a product in 64 bits if both sides were.
func decimalArithmetic(op string, x, y types.Type) types.Type {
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
		return types.Type{}
	}
	if op == "*" && precision > widestFastDecimal && widest <= widestFastDecimal && scale < widestFastDecimal {
		precision = widestFastDecimal
	}
	return types.DecimalOf(min(precision, widestDecimal), scale)
}

func (b *binder) timeArithmetic(op string, x, y types.Type) types.Type {
	if op == "+" && (x.Kind() == types.Interval || x.Kind().IsInteger()) {
		x, y = y, x
	}
	left, right := x.Kind(), y.Kind()
	isPoint := func(k types.Kind) bool {
		return k == types.Date || k == types.Timestamp || k == types.TimestampTZ
	}
	likePostgres := b.Dialect == duckdb.Dialect || b.Dialect == postgres.Dialect || b.Dialect == redshift.Dialect
	switch {
	case b.Dialect == sqlite.Dialect:
	case op == "*" || op == "/":
		if x.Family() == types.Numeric && right == types.Interval || left == types.Interval && y.Family() == types.Numeric {
			return types.Of(types.Interval)
		}
	case op != "+" && op != "-":
	case x.Family() != types.Temporal:
	case right == types.Interval && left != types.Date, left == types.Date && right.IsInteger():
		return x
	case right == types.Interval && b.Dialect == trino.Dialect:
		return x
	case !likePostgres:
	case right == types.Interval:
		return types.Of(types.Timestamp)
	case left == types.Date && right == types.Date && b.Dialect == duckdb.Dialect:
		return types.Of(types.BigInt)
	case left == types.Date && right == types.Date:
		return types.Of(types.Integer)
	case isPoint(left) && isPoint(right):
		return types.Of(types.Interval)
	}
	return types.Type{}
}
