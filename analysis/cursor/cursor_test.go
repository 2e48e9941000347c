package cursor

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"runnel/analysis/project"
	"runnel/analysis/yamldoc"
)

const (
	daily   = "cursor: c, cursor_type: timestamp, cursor_grain: day, cursor_inputs: {a: c}"
	counted = "cursor: c, cursor_type: integer, cursor_inputs: {a: c, b: c}"
	batched = ", incremental_mode: microbatch, microbatch_strategy: watermark, cursor_watermark_mode: "
)

func read(settings string) (*Spec, error) {
	document, _ := yamldoc.Parse("config", "{"+settings+"}")
	return Read(project.Config{Map: document.Map()})
}

func TestDecide(t *testing.T) {
	for _, c := range []struct {
		settings string
		// situation has words like a=1..5 for an input, this=.. for the destination, start=, end=, replay= and rebuild.
		situation, want string
	}{
		{daily + ", lookback: 2d", "this=2026-03-10 a=2026-03-01..2026-03-12T08:15", "[2026-03-08, 2026-03-13)"},
		{daily + ", lookback: 6h", "this=2026-03-10 a=2026-03-12", "[2026-03-09, 2026-03-13)"},
		{daily, "this=2026-03-10T08:00 a=2026-03-12", "[2026-03-10 08:00:00, 2026-03-13)"},
		{daily + ", cursor_inputs: {a: c, b: c}", "this=2026-03-10T08:00 a=2026-03-12 b=2026-03-10", "[2026-03-10, 2026-03-11)"},
		{daily, "a=2026-03-12", "before 2026-03-13"},
		{daily, "a=2026-03-12 start=2026-03-11", "before 2026-03-13 !1"},
		{daily + ", cursor_start: 2026-03-05, cursor_end: 2026-03-07", "a=2026-03-01..2026-03-12", "[2026-03-05, 2026-03-07)"},
		{daily + ", cursor_start: 2026-03-05", "this=2026-03-10 start=2026-03-01 end=2026-03-06", "[2026-03-05, 2026-03-07) !1"},
		{daily + ", cursor_grain: hour", "this=2026-03-10 start=2026-03-01 end=2026-03-01T05:30+01:00", "[2026-03-01, 2026-03-01 05:00:00)"},
		{daily + ", cursor_grain: month", "this=2026-01-01 a=2026-03-31", "[2026-01-01, 2026-04-01)"},
		{daily + ", lookback: 9d", "this=2026-03-10 a=2026-03-12 replay=5d", "[2026-03-08, 2026-03-13)"},
		{daily, "this=2026-03-01 a=2026-03-12 replay=1d", "[2026-03-01, 2026-03-13)"},
		{daily, "this= a=1969-12-30T01:00..1969-12-31T01:00", "[1969-12-30, 1970-01-01)"},
		{daily, "this=2026-03-10 a=2026-03-12 start=2026-04-01", ""},
		{daily, "this=2026-03-10 start=7", `--start-cursor: "7" is not a date or a timestamp like 2026-01-31 or 2026-01-31T08:00:00`},
		{counted + ", lookback: 50s", "this=100 a=1..300 b=1..200", "[50, 201)"},
		{counted, "this=5 a=9223372036854775807 b=9223372036854775807", "[5, 9223372036854775807)"},
		{counted, "this=5", "empty a.c b.c"},
		{counted, "this=5 a=9", "empty b.c waiting"},
		{counted, "this=5 a=9 rebuild", ErrEmptyRebuild.Error()},
		{counted + ", cursor_start: 20", "this=5 a=9 b=9 rebuild", ErrEmptyRebuild.Error()},
		{counted, "this=5 start=1 end=3 rebuild", "[1, 4)"},
		{counted + batched + "any, batch_size: 4", "this=5 a=1..9", "[1, 5) [5, 9) [9, 10)"},
		{counted + batched + "any, batch_size: 4", "this=5 rebuild", ErrEmptyRebuild.Error()},
		{counted + batched + "all, batch_size: 1, microbatch_limit: {max_batches: 2, action: cap_from_end}", "a=1..5 b=9", "[4, 5) [5, 6) !1"},
		{counted + batched + "all, batch_size: 1", "a=0..999999 b=999999", "too many batches: [0, 1000000) has more than 100000; raise batch_size"},
		{daily + batched + "all, batch_size: 6h", "a=2026-03-01..2026-03-02", "[2026-03-01, 2026-03-02) [2026-03-02, 2026-03-03)"},
		{daily + ", microbatch_strategy: rolling_window, batch_size: 2d, lookback: 2d", "this=2020-01-01", "[2026-06-13, 2026-06-15) [2026-06-15, 2026-06-16)"},
		{"incremental_strategy: microbatch, event_time: c, begin: 2020-01-01, batch_size: month", "this=", "[2026-05-01, 2026-06-01) [2026-06-01, 2026-07-01)"},
	} {
		spec, err := read(c.settings)
		if err != nil {
			t.Fatalf("%s: %v", c.settings, err)
		}
		if got := describe(spec, situation(spec.Scale, c.situation)); got != c.want {
			t.Errorf("%s\n%s\ngot  %s\nwant %s", c.settings, c.situation, got, c.want)
		}
	}
}

func situation(scale Scale, words string) Situation {
	in := Situation{Inputs: map[string]*Extent{}, Now: time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)}
	for word := range strings.FieldsSeq(words) {
		key, value, _ := strings.Cut(word, "=")
		var extent *Extent
		if ends := strings.Split(value, ".."); value != "" {
			extent = &Extent{}
			extent.Min, _ = scale.Parse(ends[0])
			extent.Max, _ = scale.Parse(ends[len(ends)-1])
		}
		switch key {
		case "this":
			in.Exists, in.Destination = true, extent
		case "start":
			in.Start = value
		case "end":
			in.End = value
		case "replay":
			in.Replay, _ = scale.ParsePeriod(value)
		case "rebuild":
			in.Rebuild = true
		default:
			in.Inputs[key] = extent
		}
	}
	return in
}

func describe(spec *Spec, in Situation) string {
	decision, err := spec.Decide(in)
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, batch := range decision.Batches {
		words = append(words, spec.Scale.Describe(batch))
	}
	if len(decision.EmptyInputs) > 0 {
		words = append([]string{"empty"}, decision.EmptyInputs...)
	}
	if decision.Waiting {
		words = append(words, "waiting")
	}
	if len(decision.Warnings) > 0 {
		words = append(words, fmt.Sprint("!", len(decision.Warnings)))
	}
	return strings.Join(words, " ")
}

func TestReadNamesTheKeyAtFault(t *testing.T) {
	for settings, key := range map[string]string{
		"cursor: c":                                                        "cursor_type",
		"cursor_type: integer":                                             "cursor_type",
		daily + ", cursor_grain: week":                                     "cursor_grain",
		counted + ", cursor_grain: day":                                    "cursor_grain",
		counted + ", lookback: 1mo":                                        "lookback",
		daily + ", cursor_start: 3/4/26":                                   "cursor_start",
		daily + ", cursor_inputs: [a]":                                     "cursor_inputs",
		daily + batched + "all":                                            "batch_size",
		daily + batched + "some, batch_size: 1d":                           "cursor_watermark_mode",
		counted + ", cursor_start: 2, cursor_end: 2":                       "cursor_start",
		"incremental_strategy: microbatch, event_time: c, batch_size: day": "begin",
	} {
		if _, err := read(settings); err == nil || !strings.HasPrefix(err.Error(), key+": ") {
			t.Errorf("%s: got %v, want an error about %s", settings, err, key)
		}
	}
}
