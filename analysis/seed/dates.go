package seed

import (
	"regexp"
	"strings"
	"time"
)

var (
	// datePattern is three parts, after a weekday and before a time, both optional.
	datePattern = regexp.MustCompile(`^(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{1,4}|[A-Za-z]{3,9})[-/. ] ?(\d{1,2}|[A-Za-z]{3,9})(?:st|nd|rd|th)?[-/., ] ?(\d{1,4})(?:,?[ T](\d.*))?$`)

	isoLayouts   = []string{"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04", "2006-01-02T15:04Z07:00"}
	clockLayouts = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04PM", "15:04:05Z07:00", "15:04:05 Z07:00", "15:04:05Z07", "15:04:05 UTC", "15:04Z07:00", "15:04:05Z0700"}
)

// parseTime reads a date or a time in one of the ways of writing them.
func parseTime(s string, as reading) (time.Time, bool) {
	switch as {
	case isoDate:
		if len(s) == len(time.DateOnly) {
			return parseAny(s, time.DateOnly)
		}
		return parseAny(s, "2006-1-2")
	case spacedTime:
		if len(s) == len(time.DateTime) {
			return parseAny(s, time.DateTime)
		} else if len(s) > len(time.DateTime) {
			return time.Time{}, false // dbt takes no fraction of a second here.
		}
		return parseAny(s, "2006-1-2 15:4:5")
	case isoTime:
		return parseAny(s, isoLayouts...)
	}
	if len(s) >= len(time.DateTime) && startsLikeISO(s) {
		// This is how warehouses export every row, and the pattern is slow.
		if moment, valid := parseAny(s, time.DateTime+"Z07:00", time.DateTime); valid {
			return moment, true
		}
	}
	parts := datePattern.FindStringSubmatch(s)
	if parts == nil {
		return time.Time{}, false
	}
	date, valid := parseDate(parts[1], parts[2], parts[3], as)
	if !valid || parts[4] == "" {
		return date, valid
	}
	clock, valid := parseAny(strings.ToUpper(parts[4]), clockLayouts...)
	return date.Add(clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))), valid
}

// parseDate needs a year of four digits: with two, neither its place nor its century is certain.
func parseDate(first, second, third string, as reading) (time.Time, bool) {
	year, month, day := third, first, second
	switch {
	case len(first) == 4 && allDigits(first):
		year, month, day = first, second, third
	case !allDigits(second), as == dayFirst && allDigits(first):
		month, day = second, first
	}
	return parseAny(year+" "+month+" "+day, "2006 1 2", "2006 Jan 2", "2006 January 2")
}

func parseAny(s string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, s); err == nil {
			return parsed.UTC(), true
		}
	}
	return time.Time{}, false
}

// startsLikeISO reports whether s starts with a year and a hyphen, which every engine reads alike.
func startsLikeISO(s string) bool {
	return len(s) >= len("2006-1-2") && s[4] == '-' && allDigits(s[:4])
}
