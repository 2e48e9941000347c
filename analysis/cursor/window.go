package cursor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"runnel/analysis/duration"
)

// MaxBatches is the most batches of one model in one run.
const MaxBatches = 100_000

var (
	// ErrEmptyRebuild refuses a rebuild that would replace a table with nothing.
	ErrEmptyRebuild = errors.New("the rebuild would replace the table with nothing")
	// ErrTooManyBatches refuses a window that is cut into more batches than a limit allows.
	ErrTooManyBatches = errors.New("too many batches")
)

// Window holds the positions from Start up to End, which it leaves out.
type Window struct {
	Start, End Value
	// Open windows have no start, and hold the rows with no position too.
	Open bool
}

// IsEmpty reports whether the window holds nothing.
func (w Window) IsEmpty() bool { return w.Start >= w.End }

// Describe writes a window for users.
func (s Scale) Describe(w Window) string {
	if w.Open {
		return "before " + s.Format(w.End)
	}
	return fmt.Sprintf("[%s, %s)", s.Format(w.Start), s.Format(w.End))
}

// Extent is the least and the greatest position in a table.
type Extent struct{ Min, Max Value }

// Flags are what the command line says about windows.
type Flags struct {
	// Start and End are as the user wrote them, or "". End is inclusive.
	Start, End string
	// MaxBatches, unless zero, replaces every model's own limit.
	MaxBatches int
}

// Check refuses flags that are no positions on the scale.
func (s Scale) Check(flags Flags) error {
	for _, flag := range [][2]string{{"--start-cursor", flags.Start}, {"--end-cursor", flags.End}} {
		if _, err := s.Parse(flag[1]); flag[1] != "" && err != nil {
			return fmt.Errorf("%s: %w", flag[0], err)
		}
	}
	return nil
}

// Situation is what a window depends on besides the model's settings.
type Situation struct {
	Flags
	// Exists says that the model has a table, and Rebuild that it is to be replaced.
	Exists, Rebuild bool
	// Destination and Inputs, by name, are nil for a table with no positions. Only watermark inputs are asked for.
	Destination *Extent
	Inputs      map[string]*Extent
	// Replay, unless zero, is how far back from the end a changed query is run again.
	Replay duration.Period
	Now    time.Time
}

func (s Situation) isFull() bool { return s.Rebuild || !s.Exists }

// Decision is what a run does.
type Decision struct {
	// Window is the whole, and Batches its pieces: one without microbatches, and none when it is empty.
	Window  Window
	Batches []Window
	// EmptyInputs are what keeps the window from having an end, and Waiting says that other inputs have rows.
	EmptyInputs []string
	Waiting     bool
	Warnings    []string
}

// Watermarks are the inputs whose extents Decide needs.
func (s *Spec) Watermarks(flags Flags) []Input {
	if s.Clock || flags.Start != "" && flags.End != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Inputs), func(input Input) bool { return !input.Watermark })
}

// Decide works out the window of one run. The decision is filled in even when the error is ErrEmptyRebuild.
func (s *Spec) Decide(in Situation) (Decision, error) {
	var d Decision
	if err := s.Scale.Check(in.Flags); err != nil {
		return d, err
	}
	available := s.available(in, &d)
	if len(d.EmptyInputs) == 0 {
		d.Window = s.window(in, available, &d)
	}
	if d.Window.IsEmpty() {
		if in.Exists && in.Rebuild {
			return d, ErrEmptyRebuild
		}
		return d, nil
	}
	return d, s.cut(in, &d)
}

// available is the window that the inputs, or the clock, have data for.
func (s *Spec) available(in Situation, d *Decision) Window {
	if s.Clock {
		now := At(in.Now)
		return Window{Start: s.Scale.add(s.Scale.floor(now), s.Lookback, -1), End: s.Scale.after(now)}
	}
	var firsts, ends []Value
	for _, input := range s.Watermarks(in.Flags) {
		if extent := in.Inputs[input.Name]; extent == nil {
			d.EmptyInputs = append(d.EmptyInputs, input.String())
		} else {
			firsts, ends = append(firsts, extent.Min), append(ends, s.Scale.after(extent.Max))
		}
	}
	switch {
	case len(ends) == 0:
		return Window{}
	case s.AnyInput:
		d.EmptyInputs = nil
		return Window{Start: s.Scale.floor(slices.Min(firsts)), End: slices.Max(ends)}
	}
	d.Waiting = len(d.EmptyInputs) > 0
	return Window{Start: s.Scale.floor(slices.Min(firsts)), End: slices.Min(ends)}
}

func (s *Spec) window(in Situation, w Window, d *Decision) Window {
	if in.End != "" {
		w.End = s.Scale.inclusiveEnd(in.End)
	}
	if s.End != nil {
		w.End = min(w.End, *s.End)
	}
	if in.Start != "" && in.End == "" && in.isFull() && s.BatchSize.IsZero() {
		in.Start, d.Warnings = "", append(d.Warnings, "a full build keeps all history, and takes --start-cursor only together with --end-cursor")
	}
	switch {
	case in.Start != "":
		w.Start, _ = s.Scale.Parse(in.Start)
		if w.Start = s.Scale.floor(w.Start); s.Start != nil && w.Start < *s.Start {
			d.Warnings = append(d.Warnings, "--start-cursor is raised to the model's own start, "+s.Scale.Format(*s.Start))
		}
	case !in.isFull():
		w.Start = s.resume(in, w)
	case s.Clock && s.Start != nil:
		w.Start = *s.Start
	case s.BatchSize.IsZero():
		w.Start, w.Open = s.Scale.Lowest(), true
	}
	if s.Start != nil && w.Start < *s.Start {
		w.Start, w.Open = *s.Start, false
	}
	return w
}

// resume is where an incremental run starts.
func (s *Spec) resume(in Situation, available Window) Value {
	start := available.Start
	if in.Destination != nil && !s.Clock {
		last := in.Destination.Max
		if start = last; in.Replay.IsZero() {
			start = s.Scale.add(last, s.Lookback, -1)
		}
		// A cursor on a grain's edge may stand for the whole grain. With several inputs,
		// the slowest may still be filling the grain in which a faster one set the cursor.
		if s.Scale.floor(last) == last || len(s.Inputs) > 1 || !s.BatchSize.IsZero() {
			start = s.Scale.floor(start)
		}
	}
	if !in.Replay.IsZero() {
		start = min(start, s.Scale.floor(s.Scale.add(available.End, in.Replay, -1)))
	}
	return start
}

// cut fills in the batches, and applies the limits on their number.
func (s *Spec) cut(in Situation, d *Decision) error {
	if s.BatchSize.IsZero() {
		d.Batches = []Window{d.Window}
		return nil
	}
	for start := d.Window.Start; start < d.Window.End; {
		if len(d.Batches) == MaxBatches {
			return fmt.Errorf("%w: %s has more than %d; raise batch_size", ErrTooManyBatches, s.Scale.Describe(d.Window), MaxBatches)
		}
		// A batch holds whole grains, or it would write a row made from a part of one.
		end := min(s.Scale.after(s.Scale.add(start, s.BatchSize, 1)-1), d.Window.End)
		d.Batches, start = append(d.Batches, Window{Start: start, End: end}), end
	}
	limit := s.Limit
	if in.MaxBatches > 0 {
		limit = Limit{in.MaxBatches, "error"}
	}
	if limit.Batches == 0 || len(d.Batches) <= limit.Batches {
		return nil
	}
	excess := fmt.Sprintf("%s has %d batches, over the limit of %d", s.Scale.Describe(d.Window), len(d.Batches), limit.Batches)
	switch limit.Action {
	case "error":
		return fmt.Errorf("%w: %s; allow them with --max-microbatches", ErrTooManyBatches, excess)
	case "cap_from_start":
		d.Batches, excess = d.Batches[:limit.Batches], excess+"; only the oldest run now"
	case "cap_from_end":
		d.Batches, excess = d.Batches[len(d.Batches)-limit.Batches:], excess+"; only the newest run, and the rest need --start-cursor"
	}
	d.Window = Window{Start: d.Batches[0].Start, End: d.Batches[len(d.Batches)-1].End}
	d.Warnings = append(d.Warnings, excess)
	return nil
}
