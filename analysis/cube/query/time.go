package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel/analysis/cube"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/types"
)

func (p *planner) floatType() string { return types.Of(types.Double).Spell(p.dialect.Types) }

// isDated reports whether the periods of a grain are whole days, which are then given as dates.
func isDated(grain string) bool {
	return slices.Index(cube.Grains, grain) >= slices.Index(cube.Grains, "day")
}

var sqliteStarts = map[string]string{
	"second":  "datetime(@)",
	"minute":  "strftime('%Y-%m-%d %H:%M:00', @)",
	"hour":    "strftime('%Y-%m-%d %H:00:00', @)",
	"day":     "date(@)",
	"week":    "date(@, '-6 days', 'weekday 1')",
	"month":   "date(@, 'start of month')",
	"quarter": "date(@, 'start of month', '-' || ((strftime('%m', @) - 1) % 3) || ' months')",
	"year":    "date(@, 'start of year')",
}

// truncate gives the start of the period that holds a time. Weeks start on Monday.
func (p *planner) truncate(value, grain string) string {
	var start string
	switch {
	case grain == "":
		return value
	case p.dialect == sqlite.Dialect:
		return strings.ReplaceAll(sqliteStarts[grain], "@", value)
	case p.dialect == bigquery.Dialect:
		start = fmt.Sprintf("timestamp_trunc(cast(%s as timestamp), %s)", value, strings.Replace(grain, "week", "isoweek", 1))
	default:
		start = fmt.Sprintf("date_trunc('%s', cast(%s as timestamp))", grain, value)
	}
	if isDated(grain) {
		return "cast(" + start + " as date)"
	}
	return start
}

// later gives the start of the period that comes some periods after one that starts at start.
func (p *planner) later(start, grain string, periods int) string {
	unit := grain
	switch grain {
	case "week":
		unit, periods = "day", 7*periods
	case "quarter":
		unit, periods = "month", 3*periods
	}
	form := "%s + interval '%d' %s"
	switch p.dialect {
	case sqlite.Dialect:
		form = "datetime(%s, '+%d %ss')"
	case snowflake.Dialect, redshift.Dialect:
		form = "dateadd(%[3]s, %[2]d, %[1]s)"
	case bigquery.Dialect, clickhouse.Dialect:
		form = "%s + interval %d %s"
	}
	return p.truncate(fmt.Sprintf(form, start, periods, unit), grain)
}

func (p *planner) timeLiteral(at time.Time, grain string) string {
	kind, layout := "timestamp ", time.DateTime
	if isDated(grain) {
		kind, layout = "date ", time.DateOnly
	}
	if p.dialect == sqlite.Dialect {
		kind = ""
	}
	return kind + "'" + at.Format(layout) + "'"
}

var timeLayouts = map[string]string{
	"2006": "year", "2006-1": "month", "2006-1-2": "day", "2006-1-2 15:04": "minute", "2006-1-2 15:04:05": "second",
}

// parsePeriod reads a time as the period that it names, or as the longer one of a grain that holds it.
func parsePeriod(value, grain string) (start time.Time, period string, valid bool) {
	value = strings.NewReplacer("T", " ", "/", "-").Replace(value)
	for layout, named := range timeLayouts {
		if at, err := time.Parse(layout, value); err == nil {
			period = cube.Grains[max(slices.Index(cube.Grains, named), slices.Index(cube.Grains, grain))]
			return startOf(at, period), period, true
		}
	}
	return time.Time{}, "", false
}

func startOf(at time.Time, grain string) time.Time {
	year, month, day := at.Date()
	switch grain {
	case "second", "minute", "hour":
		return at.Truncate(map[string]time.Duration{"second": time.Second, "minute": time.Minute, "hour": time.Hour}[grain])
	case "week":
		day -= (int(at.Weekday()) + 6) % 7
	case "month":
		day = 1
	case "quarter":
		month, day = month-(month-1)%3, 1
	case "year":
		month, day = time.January, 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
