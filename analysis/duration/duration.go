// Package duration reads lengths of time written like "2d6h30m" or "1y6mo".
package duration

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Day is a day in UTC.
const Day = 24 * time.Hour

// MaxYears bounds the calendar part and the fixed part of a Period, which keeps all arithmetic from overflowing.
const MaxYears = 200

// Period is a length of time. Months vary in length, so they are kept apart.
type Period struct {
	Months int
	Fixed  time.Duration
}

// units are those that a Period is written in, largest first.
var units = []struct {
	suffix string
	Period
}{
	{"y", Period{Months: 12}}, {"mo", Period{Months: 1}},
	{"d", Period{Fixed: Day}}, {"h", Period{Fixed: time.Hour}}, {"m", Period{Fixed: time.Minute}}, {"s", Period{Fixed: time.Second}},
}

// otherUnits are read but never written.
var otherUnits = map[string]time.Duration{
	"w": 7 * Day, "week": 7 * Day, "day": Day, "hour": time.Hour, "min": time.Minute, "minute": time.Minute,
	"sec": time.Second, "second": time.Second, "ms": time.Millisecond, "millisecond": time.Millisecond,
	"us": time.Microsecond, "µs": time.Microsecond, "ns": time.Nanosecond,
}

// Parse reads the plain form: whole numbers of y, mo, d, h, m and s, largest first.
func Parse(written string) (Period, error) {
	terms := termsOf(written)
	remaining := units
	for _, term := range terms {
		for len(remaining) > 0 && remaining[0].suffix != term.unit {
			remaining = remaining[1:]
		}
		if len(remaining) == 0 || strings.Contains(term.count, ".") {
			terms = nil
			break
		}
		remaining = remaining[1:]
	}
	if terms == nil || strings.Contains(strings.TrimSpace(written), " ") {
		return Period{}, fmt.Errorf("%q is not a duration; write whole numbers with units, largest first, like 2d6h30m", written)
	}
	return sum(written, terms)
}

// ParseAny also reads what jobs allow: "1.5h", "5 minutes" and ISO 8601's "P1MT6H".
func ParseAny(written string) (Period, error) {
	lower := strings.ToLower(strings.TrimSpace(written))
	if rest, isISO := strings.CutPrefix(lower, "p"); isISO {
		date, clock, _ := strings.Cut(rest, "t")
		lower = strings.ReplaceAll(date, "m", "mo") + clock
	}
	terms := termsOf(lower)
	if terms == nil {
		return Period{}, fmt.Errorf("%q is not a duration", written)
	}
	return sum(written, terms)
}

type term struct{ count, unit string }

// termsOf splits a duration into numbers and their units. It gives nil for any other text.
func termsOf(written string) (terms []term) {
	rest := strings.ToLower(strings.TrimSpace(written))
	for rest != "" {
		afterCount := strings.TrimLeft(rest, "0123456789.")
		atUnit := strings.TrimSpace(afterCount)
		afterUnit := strings.TrimLeftFunc(atUnit, unicode.IsLetter)
		next := term{strings.TrimSuffix(rest, afterCount), strings.TrimSuffix(atUnit, afterUnit)}
		_, err := strconv.ParseFloat(next.count, 64)
		if err != nil || lengthOf(next.unit).IsZero() {
			return nil
		}
		terms, rest = append(terms, next), strings.TrimSpace(afterUnit)
	}
	return terms
}

// lengthOf is zero for a word that is no unit.
func lengthOf(word string) Period {
	for _, unit := range units {
		if unit.suffix == word {
			return unit.Period
		}
	}
	return Period{Fixed: cmp.Or(otherUnits[word], otherUnits[strings.TrimSuffix(word, "s")])}
}

func sum(written string, terms []term) (Period, error) {
	var months, seconds float64
	var fixed time.Duration
	for _, term := range terms {
		count, _ := strconv.ParseFloat(term.count, 64)
		unit := lengthOf(term.unit)
		whole, fraction := math.Modf(count)
		months += count * float64(unit.Months)
		seconds += count * unit.Fixed.Seconds()
		fixed += time.Duration(whole)*unit.Fixed + time.Duration(math.Round(fraction*float64(unit.Fixed)))
	}
	switch {
	case months > 12*MaxYears || seconds > 365*MaxYears*Day.Seconds():
		return Period{}, fmt.Errorf("%q is longer than %d years", written, MaxYears)
	case months != math.Trunc(months):
		return Period{}, fmt.Errorf("%q has a part of a month", written)
	}
	return Period{int(months), fixed}, nil
}

// Length is the period as a fixed time, in which a month is a twelfth of 365 days.
func (p Period) Length() time.Duration {
	months := time.Duration(p.Months) * (365 * Day / 12)
	return months + min(p.Fixed, math.MaxInt64-months)
}

// IsZero reports whether the period is no time at all.
func (p Period) IsZero() bool { return p == Period{} }

// String is the inverse of Parse.
func (p Period) String() string {
	var written strings.Builder
	months, fixed := p.Months, p.Fixed
	for _, unit := range units {
		var count int64
		if unit.Months > 0 {
			count, months = int64(months/unit.Months), months%unit.Months
		} else {
			count, fixed = int64(fixed/unit.Fixed), fixed%unit.Fixed
		}
		if count > 0 {
			fmt.Fprintf(&written, "%d%s", count, unit.suffix)
		}
	}
	if written.Len() == 0 {
		return "0s"
	}
	return written.String()
}

// Add moves t by a number of periods, which may be negative. A day past the end of a month becomes its last.
func (p Period) Add(t time.Time, times int) time.Time {
	moved := t.AddDate(0, p.Months*times, 0)
	if moved.Day() != t.Day() {
		moved = moved.AddDate(0, 0, -moved.Day())
	}
	return moved.Add(p.Fixed * time.Duration(times))
}
