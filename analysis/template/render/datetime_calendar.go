package render

import (
	"slices"
	"time"

	"runnel/analysis/template/jinja"
)

// namedTuple is a tuple whose items are attributes too.
type namedTuple struct{ labelled }

func newNamedTuple(names []string, numbers ...int) *namedTuple {
	tuple := &namedTuple{}
	for i, number := range numbers {
		tuple.labels, tuple.items = append(tuple.labels, names[i]), append(tuple.items, int64(number))
	}
	return tuple
}

func (t *namedTuple) Attr(s *jinja.State, name string) (jinja.Value, bool) { return t.Item(s, name) }

// weekday counts from Monday, which is 0.
func (m *moment) weekday() int { return int(m.at.Weekday()+6) % 7 }

var timeTupleFields = []string{"tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst"}

func (m *moment) timeTuple() jinja.Value {
	fields, isDST := m.fields(), -1
	if m.zone != nil && m.at.IsDST() {
		isDST = 1
	} else if m.zone != nil {
		isDST = 0
	}
	return newNamedTuple(timeTupleFields, append(slices.Clone(fields[:6]), m.weekday(), m.at.YearDay(), isDST)...)
}

func (m *moment) isoCalendar() jinja.Value {
	year, week := m.at.ISOWeek()
	return newNamedTuple([]string{"year", "week", "weekday"}, year, week, m.weekday()+1)
}

// fromISOCalendar counts from the Monday of the week of 4 January, which is always in week 1.
func fromISOCalendar(c *jinja.Call) jinja.Value {
	year, week, day := c.Int(0, "year", 0), c.Int(1, "week", 0), c.Int(2, "day", 0)
	anchor := newMoment(time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC), nil)
	at := anchor.at.AddDate(0, 0, 7*(week-1)+day-1-anchor.weekday())
	if foundYear, foundWeek := at.ISOWeek(); foundYear != year || foundWeek != week {
		return c.Fail("The year %d has no day %d in a week %d", year, day, week)
	}
	return newMoment(at, nil)
}

func fromOrdinal(c *jinja.Call) jinja.Value {
	return newMoment(time.Unix(0, 0).UTC().AddDate(0, 0, c.Int(0, "ordinal", 0)-epochOrdinal), nil)
}

func fromTimestamp(c *jinja.Call) jinja.Value {
	seconds, _ := jinja.AsFloat(c.Need(0, "timestamp"))
	return newMoment(time.UnixMicro(int64(seconds*1e6)), zoneArgument(c, 1, nil))
}

// utcOffset is none for a time with no zone.
func (m *moment) utcOffset() jinja.Value {
	if m.zone == nil {
		return nil
	}
	_, seconds := m.at.Zone()
	return span(seconds) * second
}

func (m *moment) zoneName() jinja.Value {
	if m.zone == nil {
		return nil
	}
	name, _ := m.at.Zone()
	return name
}

// clockLayouts are the values of isoformat's timespec.
var clockLayouts = map[string]string{
	"hours": "15", "minutes": "15:04", "seconds": time.TimeOnly, "milliseconds": time.TimeOnly + ".000", "microseconds": time.TimeOnly + ".000000",
}

func (m *moment) isoFormat(c *jinja.Call) jinja.Value {
	position := 1
	if m.kind == "time" {
		position = 0
	}
	if clock := clockLayouts[c.Text(position, "timespec", "")]; clock != "" {
		return m.isoWithClock(c.Text(0, "sep", "T"), clock)
	}
	return m.iso(c.Text(0, "sep", "T"))
}
