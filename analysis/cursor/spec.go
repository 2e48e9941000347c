package cursor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/duration"
	"runnel/analysis/project"
)

// Spec is the cursor settings of a model.
type Spec struct {
	// Column is the model's own column that holds the cursor.
	Column string
	Scale  Scale
	// Inputs are as listed. When none is, the caller adds the model's only parent.
	Inputs []Input
	// Start and End bound every window, when set. End is exclusive.
	Start, End *Value
	Lookback   duration.Period
	// Clock says that windows end at the time of the run, whatever the inputs hold.
	Clock bool
	// EventTime marks dbt's microbatch strategy, whose times are in UTC. Other windows are on the connection's clock.
	EventTime bool
	// AnyInput lets the furthest input end the window, rather than the slowest.
	AnyInput bool
	// BatchSize is zero unless the window is cut into batches.
	BatchSize duration.Period
	Limit     Limit
}

// Input is a table that a cursor model reads.
type Input struct {
	Name, Column string
	// Filter inputs are read through the window. Watermark inputs say where it ends.
	Filter, Watermark bool
}

func (i Input) String() string { return i.Name + "." + i.Column }

// Limit says what to do with a window of more than Batches batches, unless that is zero.
type Limit struct {
	Batches int
	// Action is "error", "warn", "cap_from_start" or "cap_from_end".
	Action string
}

// SettingError says what is wrong with one key of a model's config.
type SettingError struct{ Key, Problem string }

func (e *SettingError) Error() string { return e.Key + ": " + e.Problem }

// Read returns the cursor settings of an incremental model, or nil when it has none. dbt's microbatch strategy is
// a cursor on event_time that follows the clock; the caller adds its inputs. Errors are a *SettingError.
func Read(config project.Config) (*Spec, error) {
	r := &reader{config: config}
	switch {
	case config.Own("cursor") != nil:
		r.readCursor()
	case config.String("incremental_strategy") == "microbatch":
		r.readEventTime()
	default:
		for _, key := range []string{"cursor_type", "cursor_grain", "cursor_inputs", "cursor_start", "cursor_end", "microbatch_strategy"} {
			if config.Own(key) != nil {
				return nil, &SettingError{key, "it needs `cursor`, the model's column that it applies to"}
			}
		}
		return nil, nil
	}
	return &r.Spec, r.err
}

// reader keeps the first problem that it meets.
type reader struct {
	Spec
	config project.Config
	err    error
}

func (r *reader) fail(key, format string, args ...any) {
	if r.err == nil {
		r.err = &SettingError{key, fmt.Sprintf(format, args...)}
	}
}

func (r *reader) text(key string) string { return strings.TrimSpace(data.String(r.config.Own(key))) }

// choose returns value in lower case when it is among choices, and otherwise fails and returns the first.
func (r *reader) choose(key, value string, choices ...string) string {
	if lower := strings.ToLower(value); slices.Contains(choices, lower) {
		return lower
	}
	if value == "" {
		r.fail(key, "it is missing; set it to one of %s", strings.Join(choices, ", "))
	} else {
		r.fail(key, "%q is not one of %s", value, strings.Join(choices, ", "))
	}
	return choices[0]
}

func (r *reader) choice(key string, choices ...string) string {
	return r.choose(key, r.text(key), choices...)
}

func (r *reader) readCursor() {
	if r.Column = r.text("cursor"); r.Column == "" {
		r.fail("cursor", "it must name one column")
	}
	if r.choice("cursor_type", "timestamp", "integer") == "timestamp" {
		r.Scale = Scale(r.choice("cursor_grain", "second", "minute", "hour", "day", "month", "year"))
	} else if r.Scale = Integer; r.text("cursor_grain") != "" {
		r.fail("cursor_grain", "an integer cursor has no grain")
	}
	r.Start, r.End, r.Lookback = r.position("cursor_start"), r.position("cursor_end"), r.period("lookback")
	if r.Start != nil && r.End != nil && *r.Start >= *r.End {
		r.fail("cursor_start", "it must come before cursor_end")
	}
	r.readInputs()
	mode := r.text("incremental_mode")
	if mode != "" && r.choose("incremental_mode", mode, "full", "microbatch") == "microbatch" || r.text("microbatch_strategy") != "" {
		r.readMicrobatch()
	}
}

func (r *reader) readInputs() {
	listed := r.config.Own("cursor_inputs")
	entries, _ := listed.(data.Map)
	if listed != nil && len(entries) == 0 {
		r.fail("cursor_inputs", "it must map each input to its column, like {'raw_loans': 'lent_at'}")
	}
	for _, entry := range entries {
		input := Input{Name: entry.Key, Column: data.String(entry.Value), Filter: true, Watermark: true}
		if long, isLong := entry.Value.(data.Map); isLong {
			input.Column = long.String("column")
			if roles := long.Strings("roles"); len(roles) > 0 {
				for i, role := range roles {
					roles[i] = r.choose("cursor_inputs", role, "filter", "watermark")
				}
				input.Filter, input.Watermark = slices.Contains(roles, "filter"), slices.Contains(roles, "watermark")
			}
		}
		if input.Column == "" {
			r.fail("cursor_inputs", "%s has no column", input.Name)
		}
		r.Inputs = append(r.Inputs, input)
	}
}

func (r *reader) readMicrobatch() {
	r.Clock = r.choice("microbatch_strategy", "watermark", "rolling_window") == "rolling_window"
	if r.BatchSize = steps[r.Scale]; r.text("batch_size") != "effective" {
		r.BatchSize = r.period("batch_size")
	}
	if r.BatchSize.IsZero() {
		r.fail("batch_size", "microbatches need a size, like 1d")
	}
	if r.Lookback.IsZero() && r.text("incremental_strategy") != "append" {
		r.Lookback = r.BatchSize
	}
	switch {
	case r.Clock && r.Scale == Integer:
		r.fail("microbatch_strategy", "rolling_window needs a timestamp cursor")
	case !r.Clock:
		r.AnyInput = r.choice("cursor_watermark_mode", "all", "any") == "any"
		if len(r.Inputs) > 0 && !slices.ContainsFunc(r.Inputs, func(i Input) bool { return i.Watermark }) {
			r.fail("cursor_inputs", "at least one input needs the role watermark")
		}
	}
	r.readLimit()
}

func (r *reader) readLimit() {
	var limit data.Map
	key := "microbatch_limit"
	if r.config.Own(key) != nil {
		limit, _ = r.config.Own(key).(data.Map)
	} else if key = "max_microbatches"; r.config.Own(key) != nil {
		limit = data.Map{{Key: "max_batches", Value: r.config.Own(key)}, {Key: "action", Value: "error"}}
	} else {
		return
	}
	if r.Limit.Batches = int(limit.Int("max_batches", 0)); r.Limit.Batches < 1 {
		r.fail(key, "the most batches must be a whole number from 1")
	}
	r.Limit.Action = r.choose(key, limit.String("action"), "error", "warn", "cap_from_start", "cap_from_end")
}

func (r *reader) readEventTime() {
	if r.Column = r.text("event_time"); r.Column == "" {
		r.fail("event_time", "the microbatch strategy needs the column that holds each row's time")
	}
	r.Clock, r.EventTime = true, true
	r.Scale = Scale(r.choice("batch_size", "hour", "day", "month", "year"))
	if r.Start = r.position("begin"); r.Start == nil {
		r.fail("begin", "the microbatch strategy needs the date of the first batch")
		return
	}
	*r.Start, r.BatchSize = r.Scale.floor(*r.Start), steps[r.Scale]
	batches := r.config.Int("lookback", 1)
	if batches < 0 || batches > MaxBatches {
		r.fail("lookback", "it must be from 0 to %d batches", MaxBatches)
	}
	r.Lookback = duration.Period{Months: r.BatchSize.Months * int(batches), Fixed: r.BatchSize.Fixed * time.Duration(batches)}
}

func (r *reader) position(key string) *Value {
	if r.text(key) == "" {
		return nil
	}
	value, err := r.Scale.Parse(r.text(key))
	if err != nil {
		r.fail(key, "%v", err)
	}
	return &value
}

func (r *reader) period(key string) duration.Period {
	if r.text(key) == "" {
		return duration.Period{}
	}
	period, err := r.Scale.ParsePeriod(r.text(key))
	if err != nil {
		r.fail(key, "%v", err)
	}
	return period
}

// ParsePeriod reads a distance on the scale: a duration, or for integers also a plain number.
func (s Scale) ParsePeriod(written string) (duration.Period, error) {
	if _, err := strconv.ParseUint(written, 10, 64); err == nil && s == Integer {
		written += "s"
	}
	period, err := duration.Parse(written)
	if err == nil && s == Integer && period.Months > 0 {
		err = fmt.Errorf("%q has months or years, which an integer cursor can't count", written)
	}
	return period, err
}
