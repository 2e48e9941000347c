package engine

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/sql/types"
)

// Column is a name, as the engine stores it, and a type in the engine's spelling. SQLite may give no type.
type Column struct{ Name, Type string }

// Number is an exact number that is no int64, in plain digits.
type Number = json.Number

var timeLayouts = map[types.Kind]string{
	types.Date: time.DateOnly, types.Time: "15:04:05.999999", types.Timestamp: "2006-01-02 15:04:05.999999", types.TimestampTZ: "2006-01-02 15:04:05.999999-07:00",
}

// Format writes a value of a column of some kind as text that every engine reads back. Null is "".
func Format(value any, kind types.Kind) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case Number:
		return string(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		if math.IsInf(value, 0) {
			return strings.TrimPrefix(fmt.Sprint(value), "+") + "inity"
		}
		if size := math.Abs(value); size >= 1e-4 && size < 1e15 {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
		return strconv.FormatFloat(value, 'g', -1, 64)
	case []byte:
		return hex.EncodeToString(value)
	case time.Time:
		if timeLayouts[kind] == "" {
			kind = types.Timestamp
		}
		return value.UTC().Format(timeLayouts[kind])
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(encoded)
}

// exactLayouts keep the nanoseconds that some types have, and that a literal of the usual types can't.
var exactLayouts = map[types.Kind]string{
	types.Date: time.DateOnly, types.Time: "15:04:05.999999999",
	types.Timestamp: "2006-01-02 15:04:05.999999999", types.TimestampTZ: "2006-01-02 15:04:05.999999999-07:00",
}

// Plain turns into text a cell that JSON has no value for.
func Plain(cell any, kind types.Kind) any {
	switch value := cell.(type) {
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return Format(value, kind)
		}
	case time.Time:
		return value.Format(cmp.Or(exactLayouts[kind], exactLayouts[types.Timestamp]))
	case []byte:
		return Format(value, kind)
	}
	return cell
}

// Unpack gives the list or the scalar that a cell holds as text, where the engine's client for Python does.
func (d *Database) Unpack(cell any, column Column) any { return d.driver.Unpack(cell, column) }

// Literal writes a value as SQL. A time.Time becomes a timestamp in UTC; for another kind, use LiteralAs.
func (t *Traits) Literal(value any) string { return t.LiteralAs(value, types.Other) }

// LiteralAs writes a value that is to be compared with, or stored in, a column of some kind.
func (t *Traits) LiteralAs(value any, kind types.Kind) string {
	text := Format(value, kind)
	switch value := value.(type) {
	case nil:
		return "null"
	case bool, int, int64, Number:
		return parenthesizeNegative(text)
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Sprintf("cast('%s' as %s)", text, t.TypeName(types.Double))
		}
		return parenthesizeNegative(text)
	case []byte:
		return fmt.Sprintf(t.BinaryLiteral, text)
	case time.Time:
		if timeLayouts[kind] == "" {
			kind = types.Timestamp
		}
	}
	if !t.Untyped && timeLayouts[kind] != "" {
		return fmt.Sprintf("cast(%s as %s)", t.Dialect.QuoteString(text), t.TypeName(kind))
	}
	return t.Dialect.QuoteString(text)
}

// Cast converts an expression to a type. An untyped engine converts on storing, and its casts would mangle times.
func (t *Traits) Cast(expression, typeName string) string {
	if t.Untyped {
		return expression
	}
	return "cast(" + expression + " as " + typeName + ")"
}

// Instant makes a date or timestamp, or a literal of one, comparable with any other, however each is spelled.
func (t *Traits) Instant(expression string) string {
	if t.Untyped {
		return "strftime('%Y-%m-%d %H:%M:%f', " + expression + ")"
	}
	return expression
}

// parenthesizeNegative keeps a minus sign from joining one before it into a comment.
func parenthesizeNegative(number string) string {
	if strings.HasPrefix(number, "-") {
		return "(" + number + ")"
	}
	return number
}
