package render

import (
	"fmt"
	"math"
	"strings"
	"time"
	_ "time/tzdata" // Time zones must not depend on the machine.

	"github.com/ncruces/go-strftime"

	"runnel/analysis/template/jinja"
)

// moment is Python's date, time or datetime. One with no zone keeps its fields as if in UTC.
type moment struct {
	at   time.Time
	zone *zone
	// kind is "date", "time" or "datetime".
	kind string
}

// zone is Python's tzinfo.
type zone struct{ *time.Location }

// epochOrdinal is the number that Python gives to 1970-01-01.
const epochOrdinal = 719163

var utc = &zone{time.UTC}

// span is Python's timedelta, in microseconds.
type span int64

const (
	second span = 1e6
	day         = 86400 * second
)

func newMoment(at time.Time, in *zone) *moment {
	if in == nil {
		return &moment{at.UTC(), nil, "datetime"}
	}
	return &moment{at.In(in.Location), in, "datetime"}
}

func momentOfColumn(at time.Time, dataType string) *moment {
	switch lower := strings.ToLower(dataType); {
	case lower == "date" || lower == "time":
		return &moment{at.UTC(), nil, lower}
	case strings.Contains(lower, "tz") || strings.Contains(lower, "with time zone"):
		return newMoment(at, utc)
	}
	return newMoment(at, nil)
}

var momentFields = []string{"year", "month", "day", "hour", "minute", "second", "microsecond"}

func (m *moment) fields() [7]int {
	return [7]int{m.at.Year(), int(m.at.Month()), m.at.Day(), m.at.Hour(), m.at.Minute(), m.at.Second(), m.at.Nanosecond() / 1000}
}

func fromFields(f [7]int, in *zone, kind string) *moment {
	location := time.UTC
	if in != nil {
		location = in.Location
	}
	switch kind {
	case "date":
		clear(f[3:])
	case "time":
		f[0], f[1], f[2] = 1900, 1, 1
	}
	return &moment{time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*1000, location), in, kind}
}

// with returns the moment with the fields that a call gives.
func (m *moment) with(c *jinja.Call) jinja.Value {
	f, first := m.fields(), 0
	if m.kind == "time" {
		first = 3
	}
	for i := first; i < len(f); i++ {
		f[i] = c.Int(i-first, momentFields[i], f[i])
	}
	in, _ := c.Arg(len(f)-first, "tzinfo", m.zone).(*zone)
	if fromFields(f, nil, m.kind).fields() != f {
		return c.Fail("There is no such %s", m.kind)
	}
	return fromFields(f, in, m.kind)
}

func (m *moment) TypeName() string         { return m.kind }
func (m *moment) Key() any                 { return [2]any{m.kind, m.at.UnixMicro()} }
func (m *moment) Text(*jinja.State) string { return m.iso(" ") }

func (m *moment) iso(separator string) string {
	clock := time.TimeOnly
	if m.at.Nanosecond() != 0 {
		clock += ".000000"
	}
	return m.isoWithClock(separator, clock)
}

// Format implements jinja.Formatter.
func (m *moment) Format(spec string) string { return strftime.Format(spec, m.at) }

func (m *moment) isoWithClock(separator, clock string) string {
	if m.zone != nil {
		clock += "-07:00"
	}
	switch m.kind {
	case "date":
		return m.at.Format(time.DateOnly)
	case "time":
		return m.at.Format(clock)
	}
	return m.at.Format(time.DateOnly) + separator + m.at.Format(clock)
}

func (m *moment) Attr(_ *jinja.State, name string) (jinja.Value, bool) {
	for i, field := range momentFields {
		if name == field {
			isOfDate := i < 3
			return int64(m.fields()[i]), m.kind == "datetime" || isOfDate == (m.kind == "date")
		}
	}
	weekday := int64(m.weekday())
	switch name {
	case "tzinfo":
		if m.zone == nil {
			return nil, true
		}
		return m.zone, true
	case "date", "time":
		return constant(fromFields(m.fields(), nil, name)), true
	case "weekday":
		return constant(weekday), true
	case "isoweekday":
		return constant(weekday + 1), true
	case "isocalendar":
		return constant(m.isoCalendar()), true
	case "timetuple":
		return constant(m.timeTuple()), true
	case "utctimetuple":
		return constant(newMoment(m.at, utc).timeTuple()), true
	case "utcoffset":
		return constant(m.utcOffset()), true
	case "tzname":
		return constant(m.zoneName()), true
	case "ctime":
		return constant(m.at.Format(time.ANSIC)), true
	case "toordinal":
		return constant(span(fromFields(m.fields(), nil, "date").at.UnixMicro()).days() + epochOrdinal), true
	case "timestamp":
		return constant(float64(m.at.UnixMicro()) / 1e6), true
	case "replace":
		return jinja.NewFunc(m.with), true
	case "isoformat":
		return jinja.NewFunc(m.isoFormat), true
	case "strftime":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return m.Format(c.Text(0, "format", "")) }), true
	case "astimezone":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return newMoment(m.at, zoneArgument(c, 0, utc)) }), true
	}
	return unsupported(m.kind + "." + name), true
}

func zoneArgument(c *jinja.Call, position int, fallback *zone) *zone {
	if in, isZone := c.Arg(position, "tz", nil).(*zone); isZone {
		return in
	}
	return fallback
}

func (m *moment) Operate(op string, other jinja.Value, swapped bool) (jinja.Value, bool) {
	switch other := other.(type) {
	case *moment:
		return span(m.at.UnixMicro()).Operate(op, span(other.at.UnixMicro()), swapped)
	case span:
		if m.kind == "date" {
			other = span(other.days()) * day
		}
		if op == "-" {
			other = -other
		}
		moved := time.UnixMicro(m.at.UnixMicro() + int64(other)).In(m.at.Location())
		return &moment{moved, m.zone, m.kind}, op == "+" || op == "-" && !swapped
	}
	return nil, false
}

func (span) TypeName() string { return "timedelta" }

func (d span) days() int64 { return int64(math.Floor(float64(d) / float64(day))) }

func (d span) withinDay() span { return d - span(d.days())*day }

func (d span) Text(*jinja.State) string {
	seconds := d.withinDay() / second
	written := fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	if fraction := d.withinDay() % second; fraction != 0 {
		written += fmt.Sprintf(".%06d", fraction)
	}
	switch days := d.days(); days {
	case 0:
		return written
	case 1, -1:
		return fmt.Sprintf("%d day, %s", days, written)
	}
	return fmt.Sprintf("%d days, %s", d.days(), written)
}

func (d span) Attr(_ *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "days":
		return d.days(), true
	case "seconds":
		return int64(d.withinDay() / second), true
	case "microseconds":
		return int64(d.withinDay() % second), true
	}
	return constant(float64(d) / 1e6), name == "total_seconds"
}

func (d span) Operate(op string, other jinja.Value, swapped bool) (jinja.Value, bool) {
	if factor, isNumber := jinja.AsFloat(other); isNumber && op == "*" {
		return span(float64(d) * factor), true
	} else if isNumber && op == "/" && factor != 0 && !swapped {
		return span(float64(d) / factor), true
	} else if isNumber && op == "//" && factor != 0 && !swapped {
		return span(math.Floor(float64(d) / factor)), true
	}
	right, isSpan := other.(span)
	switch {
	case !isSpan:
	case op == "+":
		return d + right, true
	case op == "-":
		return d - right, true
	case op == "<":
		return d < right, true
	case op == "/" && right != 0:
		return float64(d) / float64(right), true
	case op == "//" && right != 0:
		return int64(math.Floor(float64(d) / float64(right))), true
	case op == "%" && right != 0:
		return (d%right + right) % right, true
	}
	return nil, false
}

func newSpan(c *jinja.Call) jinja.Value {
	total := 0.0
	for i, unit := range []struct {
		name string
		size span
	}{{"days", day}, {"seconds", second}, {"microseconds", 1}, {"milliseconds", 1000}, {"minutes", 60 * second}, {"hours", 3600 * second}, {"weeks", 7 * day}} {
		count, isNumber := jinja.AsFloat(c.Arg(i, unit.name, int64(0)))
		if !isNumber {
			return c.Fail("The %s of a timedelta must be a number", unit.name)
		}
		total += count * float64(unit.size)
	}
	return span(math.Round(total))
}

func (*zone) TypeName() string           { return "tzinfo" }
func (z *zone) Text(*jinja.State) string { return z.String() }

func (z *zone) Attr(_ *jinja.State, name string) (jinja.Value, bool) {
	if name != "localize" {
		return z.String(), name == "zone"
	}
	return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
		if naive, isMoment := c.Need(0, "dt").(*moment); isMoment {
			return fromFields(naive.fields(), z, "datetime")
		}
		return c.Fail("localize() needs a datetime")
	}), true
}

var isoLayouts = []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", time.DateTime + "Z07:00", time.TimeOnly, "20060102"}

func momentClass(kind string) *module {
	as := func(v jinja.Value) jinja.Value {
		if m, isMoment := v.(*moment); isMoment && kind != "datetime" {
			return fromFields(m.fields(), nil, kind)
		}
		return v
	}
	parser := func(parse func(c *jinja.Call, written string) (at time.Time, hasZone bool, err error)) *jinja.Func {
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			written := c.Text(0, "date_string", "")
			at, hasZone, err := parse(c, written)
			if err != nil {
				// Python reads more forms than we do, so this is no certain error.
				return &jinja.Unknown{Reason: "'" + c.Readable(written) + "' was not understood as a " + kind}
			} else if hasZone {
				return newMoment(at, &zone{at.Location()})
			}
			return as(newMoment(at, nil))
		})
	}
	now := function(func(r *renderer, c *jinja.Call) jinja.Value { return as(r.now(zoneArgument(c, 0, nil))) })
	class := partial(kind, map[string]jinja.Value{
		"now": now, "utcnow": now, "today": now,
		"strptime": parser(func(c *jinja.Call, written string) (time.Time, bool, error) {
			at, err := strftime.Parse(c.Text(1, "format", ""), written)
			return at, strings.Contains(c.Text(1, "format", ""), "%z"), err
		}),
		"fromisoformat": parser(func(_ *jinja.Call, written string) (at time.Time, hasZone bool, err error) {
			for _, layout := range isoLayouts {
				if at, err = time.Parse(layout, strings.Replace(written, "T", " ", 1)); err == nil {
					return at, strings.Contains(layout, "Z"), nil
				}
			}
			return at, false, err
		}),
		"fromtimestamp":    jinja.NewFunc(func(c *jinja.Call) jinja.Value { return as(fromTimestamp(c)) }),
		"utcfromtimestamp": jinja.NewFunc(fromTimestamp),
		"fromisocalendar":  jinja.NewFunc(func(c *jinja.Call) jinja.Value { return as(fromISOCalendar(c)) }),
		"fromordinal":      jinja.NewFunc(func(c *jinja.Call) jinja.Value { return as(fromOrdinal(c)) }),
		"combine":          jinja.NewFunc(combine),
		"min":              fromFields([7]int{1, 1, 1}, nil, kind), "max": fromFields([7]int{9999, 12, 31, 23, 59, 59, 999999}, nil, kind),
	})
	class.call = jinja.NewFunc(class.attrs["min"].(*moment).with)
	return class
}

func combine(c *jinja.Call) jinja.Value {
	date, isDate := c.Need(0, "date").(*moment)
	clock, isTime := c.Need(1, "time").(*moment)
	if !isDate || !isTime {
		return c.Fail("combine() needs a date and a time")
	}
	f, ofDate := clock.fields(), date.fields()
	copy(f[:3], ofDate[:])
	return fromFields(f, clock.zone, "datetime")
}

func datetimeModule() *module {
	return partial("datetime", map[string]jinja.Value{
		"date": momentClass("date"), "time": momentClass("time"), "datetime": momentClass("datetime"), "timedelta": jinja.NewFunc(newSpan),
	})
}

func pytzModule() *module {
	return partial("pytz", map[string]jinja.Value{"utc": utc, "UTC": utc, "timezone": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
		name := c.Text(0, "zone", "")
		location, err := time.LoadLocation(name)
		if strings.EqualFold(name, "utc") {
			return utc
		} else if err != nil || name == "Local" {
			return unsupported("the time zone '" + c.Readable(name) + "'")
		}
		return &zone{location}
	})})
}
