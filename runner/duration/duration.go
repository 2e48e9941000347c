// Package duration reads lengths of time written like "2d6h30m" or "1y6mo".
package duration

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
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

var (
	pattern = regexp.MustCompile(`^(?:(\d+)y)?(?:(\d+)mo)?(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$`)
	units   = []struct {
		suffix string
		Period
	}{
		{"y", Period{Months: 12}}, {"mo", Period{Months: 1}},
		{"d", Period{Fixed: Day}}, {"h", Period{Fixed: time.Hour}}, {"m", Period{Fixed: time.Minute}}, {"s", Period{Fixed: time.Second}},
	}
)

// Parse reads whole numbers of y, mo, d, h, m and s, largest first.
func Parse(written string) (Period, error) {
	parts := pattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(written)))
	if parts == nil || parts[0] == "" {
		return Period{}, fmt.Errorf("%q is not a duration; write whole numbers with units, largest first, like 2d6h30m", written)
	}
	var months, seconds float64
	for i, unit := range units {
		count, _ := strconv.ParseFloat("0"+parts[i+1], 64)
		count = min(count, 1e18)
		months, seconds = months+count*float64(unit.Months), seconds+count*unit.Fixed.Seconds()
	}
	if months > 12*MaxYears || seconds > 365*MaxYears*Day.Seconds() {
		return Period{}, fmt.Errorf("%q is longer than %d years", written, MaxYears)
	}
	return Period{int(months), time.Duration(seconds) * time.Second}, nil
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
