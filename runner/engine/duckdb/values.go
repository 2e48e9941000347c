package duckdb

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	godb "github.com/duckdb/duckdb-go/v2"
	"github.com/shopspring/decimal"

	"runnel/analysis/data"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

func (duck) Value(cell any, column engine.Column, _ types.Kind) any {
	switch cell.(type) {
	case nil, bool, int64, float64, string:
		return cell
	}
	return valueOf(cell, traits.TypeOf(column.Type))
}

func valueOf(cell any, of types.Type) any {
	switch value := cell.(type) {
	case int8, int16, int32:
		return reflect.ValueOf(value).Int()
	case uint8, uint16, uint32:
		return int64(reflect.ValueOf(value).Uint())
	case uint64:
		return wholeNumber(new(big.Int).SetUint64(value))
	case *big.Int:
		return wholeNumber(value)
	case float32:
		return engine.Widen(value)
	case godb.Decimal:
		return engine.Number(decimal.NewFromBigInt(value.Value, -int32(value.Scale)).StringFixed(int32(value.Scale)))
	case godb.Interval:
		return intervalText(value)
	case time.Time:
		return timeValue(value, of.Kind())
	case []byte:
		if of.Kind() == types.UUID {
			return (*godb.UUID)(value).String()
		}
	case godb.Bit:
		return value.String()
	case godb.Union:
		return inner(value.Value, types.Type{})
	case []any:
		for i, item := range value {
			value[i] = inner(item, of.Element())
		}
	case map[string]any:
		return structValue(value, of)
	case godb.OrderedMap:
		entries, values := data.Map{}, value.Values()
		for i, key := range value.Keys() {
			name := engine.Format(inner(key, of.Key()), types.Other)
			entries = append(entries, data.Entry{Key: name, Value: inner(values[i], of.Element())})
		}
		return entries
	}
	return cell
}

func inner(cell any, of types.Type) any { return engine.Plain(valueOf(cell, of), of.Portable()) }

// structValue puts the fields in the order of the type. It has none when the struct is too large or in a VARIANT.
func structValue(fields map[string]any, of types.Type) data.Map {
	ordered := data.Map{}
	for field := range of.Fields() {
		if value, found := fields[field.Name]; found {
			ordered = append(ordered, data.Entry{Key: field.Name, Value: inner(value, field.Type)})
			delete(fields, field.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		ordered = append(ordered, data.Entry{Key: name, Value: inner(fields[name], types.Type{})})
	}
	return ordered
}

func wholeNumber(n *big.Int) any {
	if n.IsInt64() {
		return n.Int64()
	}
	return engine.Number(n.String())
}

// farthest are what the driver makes of infinity, or with a sign of -1 of -infinity, in each type of date and timestamp.
func farthest(sign int64) [5]time.Time {
	const secondsInDay = 24 * 60 * 60
	most := sign * math.MaxInt64
	return [...]time.Time{
		time.Unix(sign*math.MaxInt32*secondsInDay, 0), time.Unix(most, 0), time.UnixMilli(most), time.UnixMicro(most), time.Unix(0, most),
	}
}

var infinities, negativeInfinities = farthest(1), farthest(-1)

func timeValue(at time.Time, kind types.Kind) any {
	switch {
	case slices.ContainsFunc(infinities[:], at.Equal):
		return "infinity"
	case slices.ContainsFunc(negativeInfinities[:], at.Equal):
		return "-infinity"
	case kind == types.Time && at.Day() == 2:
		return "24:00:00"
	}
	return engine.TimeValue(at, kind)
}

// intervalText is DuckDB's own spelling, such as "1 year 2 days 00:01:30".
func intervalText(interval godb.Interval) string {
	var parts []string
	add := func(count int32, unit string) {
		if count != 1 && count != -1 {
			unit += "s"
		}
		if count != 0 {
			parts = append(parts, fmt.Sprint(count, " ", unit))
		}
	}
	add(interval.Months/12, "year")
	add(interval.Months%12, "month")
	add(interval.Days, "day")
	if interval.Micros != 0 || parts == nil {
		const microsInHour = int64(time.Hour / time.Microsecond)
		sign, hours, rest := "", interval.Micros/microsInHour, interval.Micros%microsInHour
		if interval.Micros < 0 {
			sign, hours, rest = "-", -hours, -rest
		}
		parts = append(parts, fmt.Sprintf("%s%02d:%s", sign, hours, time.UnixMicro(rest).UTC().Format("04:05.999999")))
	}
	return strings.Join(parts, " ")
}
