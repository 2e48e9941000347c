package sqlite

import (
	"strings"

	"runnel/analysis/sql/dialect"
)

var writing = dialect.Writing{
	StartOf:      func(time, grain string) string { return strings.ReplaceAll(starts[grain], "@", time) },
	Later:        "datetime(%s, '+%d %ss')",
	TimesAreText: true,
	LooseCasts:   true,
}

var starts = map[string]string{
	"second":  "datetime(@)",
	"minute":  "strftime('%Y-%m-%d %H:%M:00', @)",
	"hour":    "strftime('%Y-%m-%d %H:00:00', @)",
	"day":     "date(@)",
	"week":    "date(@, '-6 days', 'weekday 1')",
	"month":   "date(@, 'start of month')",
	"quarter": "date(@, 'start of month', '-' || ((strftime('%m', @) - 1) % 3) || ' months')",
	"year":    "date(@, 'start of year')",
}
