// Package cursor decides which rows a run of a cursor model covers. It only computes: the caller reads the tables.
package cursor

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/duration"
)

// Value is a position of a cursor: an integer, or a timestamp in Unix microseconds.
type Value int64

// At is the position of a time.
func At(t time.Time) Value { return Value(t.UnixMicro()) }

// Time is the position of a timestamp cursor as a time in UTC.
func (v Value) Time() time.Time { return time.UnixMicro(int64(v)).UTC() }

// Scale is how a cursor counts: in whole numbers, or in time at some grain.
type Scale string

// The scales, from fine to coarse.
const (
	Integer Scale = "integer"
	Second  Scale = "second"
	Minute  Scale = "minute"
	Hour    Scale = "hour"
	Day     Scale = "day"
	Month   Scale = "month"
	Year    Scale = "year"
)

// steps has one grain of each scale. On integers a period counts as its seconds.
var steps = map[Scale]duration.Period{
	Integer: {Fixed: time.Second}, Second: {Fixed: time.Second}, Minute: {Fixed: time.Minute}, Hour: {Fixed: time.Hour},
	Day: {Fixed: duration.Day}, Month: {Months: 1}, Year: {Months: 12},
}

// Lowest stands for the start of a window that has none.
func (s Scale) Lowest() Value {
	if s == Integer {
		return -math.MaxInt64
	}
	return At(time.Time{})
}

func (s Scale) floor(v Value) Value {
	t := v.Time()
	switch s {
	case Integer:
		return v
	case Year:
		return At(time.Date(t.Year(), 1, 1, 0, 0, 0, 0, time.UTC))
	case Month:
		return At(time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC))
	}
	return At(t.Truncate(steps[s].Fixed))
}

// after is the start of the grain that follows the one v lies in.
func (s Scale) after(v Value) Value { return s.add(s.floor(v), steps[s], 1) }

func (s Scale) add(v Value, period duration.Period, times int) Value {
	if s != Integer {
		return At(period.Add(v.Time(), times))
	}
	change := Value(period.Fixed/time.Second) * Value(times)
	if change > 0 {
		return min(v, math.MaxInt64-change) + change
	}
	return max(v, s.Lowest()-change) + change
}

// Format writes a position as a user would, with no time of day at midnight.
func (s Scale) Format(v Value) string {
	if s == Integer {
		return strconv.FormatInt(int64(v), 10)
	}
	return strings.TrimSuffix(v.Time().Format("2006-01-02 15:04:05.999999"), " 00:00:00")
}

var timeLayouts = []string{
	time.DateOnly, "2006-01-02 15:04", "2006-01-02 15:04Z07:00", time.DateTime,
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05Z0700",
}

// Parse reads a position: a whole number, or an ISO 8601 date or timestamp, which is in UTC unless it says otherwise.
func (s Scale) Parse(written string) (Value, error) {
	trimmed := strings.TrimSpace(written)
	if s == Integer {
		number, err := strconv.ParseInt(trimmed, 10, 64)
		if err != nil {
			return 0, fmt.Errorf("%q is not a whole number of at most 64 bits", written)
		}
		return Value(number), nil
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.Replace(strings.ToUpper(trimmed), "T", " ", 1)); err == nil {
			return At(t), nil
		}
	}
	return 0, fmt.Errorf("%q is not a date or a timestamp like 2026-01-31 or 2026-01-31T08:00:00", written)
}

// InclusiveEnd gives the first position past an end that Check has passed. A bare date means its whole day.
func (s Scale) InclusiveEnd(written string) Value {
	end, _ := s.Parse(written)
	if s != Integer && (len(strings.TrimSpace(written)) == len(time.DateOnly) || steps[s].Months > 0) {
		end = Day.after(end) - 1
	}
	// A window ends on a grain's edge, or it would replace a whole grain's row by one made from a part of it.
	return s.after(end)
}

// Highest stands for the end of a window that has none.
func (s Scale) Highest() Value {
	if s == Integer {
		return math.MaxInt64
	}
	return At(time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC))
}
