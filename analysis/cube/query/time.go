package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel/analysis/cube"
	"runnel/analysis/sql/types"
)

func (p *planner) floatType() string { return types.Of(types.Double).Spell(p.dialect.Types) }

// isDated reports whether the periods of a grain are whole days, which are then given as dates.
func isDated(grain string) bool {
	return slices.Index(cube.Grains, grain) >= slices.Index(cube.Grains, "day")
}

// truncate gives the start of the period that holds a time. Weeks start on Monday.
func (p *planner) truncate(value, grain string) string {
	if grain == "" {
		return value
	}
	writing := &p.dialect.Writing
	start := fmt.Sprintf("date_trunc('%s', cast(%s as timestamp))", grain, value)
	if writing.StartOf != nil {
		start = writing.StartOf(value, grain)
	}
	if isDated(grain) && !writing.TimesAreText {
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
	form := cmp.Or(p.dialect.Writing.Later, "%s + interval '%d' %s")
	return p.truncate(fmt.Sprintf(form, start, periods, unit), grain)
}

func (p *planner) timeLiteral(at time.Time, grain string) string {
	kind, layout := "timestamp ", time.DateTime
	if isDated(grain) {
		kind, layout = "date ", time.DateOnly
	}
	if p.dialect.Writing.TimesAreText {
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
