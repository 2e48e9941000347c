package bind

import (
	"strconv"
	"strings"

	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/databricks"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// callValue applies a function's rule for its result.
func (b *binder) callValue(call *syntax.Call, function *functions.Function, args []value) value {
	if function == nil {
		return value{}
	}
	result := function.Result
	if function.Name == "regexp_extract" || function.Name == "regexp_extract_all" {
		if last := len(args) - 1; last >= 2 && args[2].typ.Kind() == types.Array {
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
	if arg.typ.Kind() == types.JSON && b.Dialect == duckdb.Dialect && result.Rule != functions.Common {
		return value{} // it is text in disguise, and some functions drop the disguise
	}
	switch result.Rule {
	case functions.Same:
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
		if arg.typ.Family() == types.Nested || arg.typ.Family() == types.Binary {
			return b.unifyAll(args)
		}
		return typed(types.Text)
	case functions.Median:
		return value{typ: median(arg.typ)}
	}
	return value{}
}

func (b *binder) sumOf(t types.Type) types.Type {
	kind := t.Kind()
	_, scale := t.Digits()
	switch d := b.Dialect; {
	case kind == types.Double, kind == types.Interval:
		return t
	case kind == types.Real && (d == postgres.Dialect || d == trino.Dialect):
		return t
	case kind == types.Real:
		return types.Of(types.Double)
	case d == duckdb.Dialect && kind == types.Decimal && t != types.Of(types.Decimal):
		return types.DecimalOf(types.MaxDigits, scale)
	case d == duckdb.Dialect && (kind == types.Bool || kind.IsInteger() && kind != types.UHugeInt):
		return types.Of(types.HugeInt)
	case kind == types.Decimal, d == postgres.Dialect && kind == types.BigInt:
		return types.Of(types.Decimal)
	case kind.IsInteger() && kind <= types.BigInt:
		return types.Of(types.BigInt)
	}
	return types.Type{}
}

func (b *binder) averageOf(t types.Type) types.Type {
	switch d, kind := b.Dialect, t.Kind(); {
	case t.Family() != types.Numeric, d == trino.Dialect && kind == types.Real:
		return types.Type{}
	case kind.IsFloat(), d == duckdb.Dialect, d == sqlite.Dialect, d == clickhouse.Dialect:
		return types.Of(types.Double)
	case d == dialects.Any:
		return types.Type{}
	case kind == types.Decimal, d == postgres.Dialect:
		return types.Of(types.Decimal)
	case d == redshift.Dialect:
		return types.Of(types.BigInt)
	}
	return types.Of(types.Double)
}

// rounded is the type of ROUND, TRUNC, FLOOR or CEIL.
func (b *binder) rounded(call *syntax.Call, t types.Type) types.Type {
	precision, scale := t.Digits()
	keepsIntegers := strings.EqualFold(call.Func.Name, "round") || strings.EqualFold(call.Func.Name, "trunc")
	switch d, kind := b.Dialect, t.Kind(); {
	case kind == types.Double && (d != databricks.Dialect || keepsIntegers):
		return t
	case kind == types.Decimal && d != duckdb.Dialect:
		return types.Of(types.Decimal)
	case kind.IsInteger() && (d == trino.Dialect || d == duckdb.Dialect && keepsIntegers && kind <= types.HugeInt):
		return t
	case kind.IsInteger() && (d == bigquery.Dialect || d == duckdb.Dialect && !keepsIntegers):
		return types.Of(types.Double)
	case d != duckdb.Dialect:
	case kind == types.Real:
		return t
	case precision > 0 && len(call.Args) == 1:
		return types.DecimalOf(precision, 0)
	case precision > 0:
		if places, isLiteral := call.Args[1].(*syntax.Literal); isLiteral {
			if n, err := strconv.Atoi(places.Text); err == nil {
				return types.DecimalOf(precision, min(n, scale))
			}
		}
	}
	return types.Type{}
}

// moment is the type of a point in time after it is truncated or moved.
func (b *binder) moment(t types.Type) types.Type {
	switch d, kind := b.Dialect, t.Kind(); {
	case kind == types.Timestamp, kind == types.TimestampTZ && d != redshift.Dialect:
		return t
	case kind != types.Date:
	case d == duckdb.Dialect, d == redshift.Dialect:
		return types.Of(types.Timestamp)
	case d == postgres.Dialect:
		return types.Of(types.TimestampTZ)
	case d == trino.Dialect, d == bigquery.Dialect:
		return t
	}
	return types.Type{}
}

// datePart is the type of EXTRACT, which depends on the part.
func (b *binder) datePart(call *syntax.Call) types.Type {
	part, isLiteral := call.Args[0].(*syntax.Literal)
	if !isLiteral {
		return types.Type{}
	}
	switch word := strings.ToLower(part.Text); {
	case b.Dialect == duckdb.Dialect && (word == "epoch" || word == "julian"):
		return types.Of(types.Double)
	case b.Dialect == bigquery.Dialect && (word == "date" || word == "time" || word == "datetime"):
		return b.Dialect.Types.Parse(word)
	case b.Dialect == duckdb.Dialect, b.Dialect == bigquery.Dialect:
		return types.Of(types.BigInt)
	}
	return types.Type{}
}

func median(t types.Type) types.Type {
	switch kind := t.Kind(); {
	case kind.IsInteger():
		return types.Of(types.Double)
	case kind == types.Date:
		return types.Of(types.Timestamp)
	}
	return t
}
