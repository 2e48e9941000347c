package bind

import (
	"strconv"
	"strings"

	"runnel/analysis/dialect"
	"runnel/analysis/functions"
	"runnel/analysis/sql"
	"runnel/analysis/sqltype"
)

// callValue applies a function's rule for its result.
func (b *binder) callValue(call *sql.Call, function *functions.Function, args []value) value {
	if function == nil {
		return value{}
	}
	result := function.Result
	if function.Name == "regexp_extract" || function.Name == "regexp_extract_all" {
		if last := len(args) - 1; last >= 2 && args[2].typ.Kind() == sqltype.Array {
			return value{} // a list of names makes a struct
		}
	}
	if result.Rule == functions.Fixed {
		return value{typ: result.Type}
	}
	if result.Argument >= len(args) || call.WithinGroup {
		return value{}
	}
	arg := args[result.Argument]
	if arg.literal == nullLiteral && result.Rule != functions.Common && result.Rule != functions.Joined {
		return value{}
	}
	if arg.typ.Kind() == sqltype.JSON && b.Dialect == dialect.DuckDB && result.Rule != functions.Common {
		return value{} // it is text in disguise, and some functions drop the disguise
	}
	switch result.Rule {
	case functions.Same:
		arg.typ = b.computed(arg.typ)
		return arg.settled()
	case functions.Common:
		return b.unifyAll(args[result.Argument:])
	case functions.Element:
		return b.elementOf(arg)
	case functions.ArrayOf:
		return b.arrayOf(arg)
	case functions.Sum:
		return value{typ: b.sumOf(arg.typ)}
	case functions.Average:
		return value{typ: b.averageOf(arg.typ)}
	case functions.Rounded:
		return value{typ: b.rounded(call, arg.typ)}
	case functions.Moment:
		return value{typ: b.moment(arg.typ)}
	case functions.Part:
		return value{typ: b.datePart(call)}
	case functions.Joined:
		return b.concatenation(args)
	case functions.Median:
		return value{typ: median(arg.typ)}
	}
	return value{}
}

func (b *binder) sumOf(t sqltype.Type) sqltype.Type {
	kind := t.Kind()
	_, scale := t.Digits()
	switch d := b.Dialect; {
	case kind == sqltype.Double, kind == sqltype.Interval:
		return t
	case kind == sqltype.Real && (d == dialect.Postgres || d == dialect.Trino):
		return t
	case kind == sqltype.Real:
		return sqltype.Of(sqltype.Double)
	case d == dialect.DuckDB && kind == sqltype.Decimal && t != sqltype.Of(sqltype.Decimal):
		return sqltype.DecimalOf(widestDecimal, scale)
	case d == dialect.DuckDB && (kind == sqltype.Bool || kind.IsInteger() && kind != sqltype.UHugeInt):
		return sqltype.Of(sqltype.HugeInt)
	case kind == sqltype.Decimal, d == dialect.Postgres && kind == sqltype.BigInt:
		return sqltype.Of(sqltype.Decimal)
	case kind.IsInteger() && kind <= sqltype.BigInt:
		return sqltype.Of(sqltype.BigInt)
	}
	return sqltype.Type{}
}

func (b *binder) averageOf(t sqltype.Type) sqltype.Type {
	switch d, kind := b.Dialect, t.Kind(); {
	case t.Family() != sqltype.Numeric, d == dialect.Trino && kind == sqltype.Real:
		return sqltype.Type{}
	case kind.IsFloat(), d == dialect.DuckDB, d == dialect.SQLite, d == dialect.ClickHouse:
		return sqltype.Of(sqltype.Double)
	case d == dialect.Any:
		return sqltype.Type{}
	case kind == sqltype.Decimal, d == dialect.Postgres:
		return sqltype.Of(sqltype.Decimal)
	case d == dialect.Redshift:
		return sqltype.Of(sqltype.BigInt)
	}
	return sqltype.Of(sqltype.Double)
}

// rounded is the type of ROUND, TRUNC, FLOOR or CEIL.
func (b *binder) rounded(call *sql.Call, t sqltype.Type) sqltype.Type {
	precision, scale := t.Digits()
	keepsIntegers := strings.EqualFold(call.Func.Name, "round") || strings.EqualFold(call.Func.Name, "trunc")
	switch d, kind := b.Dialect, t.Kind(); {
	case kind == sqltype.Double && (d != dialect.Databricks || keepsIntegers):
		return t
	case kind == sqltype.Decimal && d != dialect.DuckDB:
		return sqltype.Of(sqltype.Decimal)
	case kind.IsInteger() && (d == dialect.Trino || d == dialect.DuckDB && keepsIntegers && kind <= sqltype.HugeInt):
		return t
	case kind.IsInteger() && (d == dialect.BigQuery || d == dialect.DuckDB && !keepsIntegers):
		return sqltype.Of(sqltype.Double)
	case d != dialect.DuckDB:
	case kind == sqltype.Real:
		return t
	case precision > 0 && len(call.Args) == 1:
		return sqltype.DecimalOf(precision, 0)
	case precision > 0:
		if places, isLiteral := call.Args[1].(*sql.Literal); isLiteral {
			if n, err := strconv.Atoi(places.Text); err == nil {
				return sqltype.DecimalOf(precision, min(n, scale))
			}
		}
	}
	return sqltype.Type{}
}

// moment is the type of a point in time after it is truncated or moved.
func (b *binder) moment(t sqltype.Type) sqltype.Type {
	switch d, kind := b.Dialect, t.Kind(); {
	case kind == sqltype.Timestamp, kind == sqltype.TimestampTZ && d != dialect.Redshift:
		return t
	case kind != sqltype.Date:
	case d == dialect.DuckDB, d == dialect.Redshift:
		return sqltype.Of(sqltype.Timestamp)
	case d == dialect.Postgres:
		return sqltype.Of(sqltype.TimestampTZ)
	case d == dialect.Trino, d == dialect.BigQuery:
		return t
	}
	return sqltype.Type{}
}

// datePart is the type of EXTRACT, which depends on the part.
func (b *binder) datePart(call *sql.Call) sqltype.Type {
	part, isLiteral := call.Args[0].(*sql.Literal)
	if !isLiteral {
		return sqltype.Type{}
	}
	switch word := strings.ToLower(part.Text); {
	case b.Dialect == dialect.DuckDB && (word == "epoch" || word == "julian"):
		return sqltype.Of(sqltype.Double)
	case b.Dialect == dialect.BigQuery && (word == "date" || word == "time" || word == "datetime"):
		return sqltype.Parse(b.Dialect, word)
	case b.Dialect == dialect.DuckDB, b.Dialect == dialect.BigQuery:
		return sqltype.Of(sqltype.BigInt)
	}
	return sqltype.Type{}
}

func median(t sqltype.Type) sqltype.Type {
	switch kind := t.Kind(); {
	case kind.IsInteger():
		return sqltype.Of(sqltype.Double)
	case kind == sqltype.Date:
		return sqltype.Of(sqltype.Timestamp)
	}
	return t
}
