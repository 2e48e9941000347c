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
	// Open windows have no start.
	Open bool
	// Nulls says that the window holds the rows with no position too.
	Nulls bool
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
type Extent struct {
	Min, Max Value
	// Ahead says that some rows are dated in the future. Past is then the greatest position of the others, if any.
	Ahead bool
	Past  *Value
}

// progress is how far the table has really got, or nil. A row that is dated ahead says nothing of that.
func (e *Extent) progress() *Value {
	switch {
	case e == nil:
		return nil
	case e.Ahead:
		return e.Past
	}
	return &e.Max
}

// Cover widens a window to the whole grains of an extent.
func (s Scale) Cover(w Window, extent Extent) Window {
	w.Start, w.End = min(w.Start, s.floor(extent.Min)), max(w.End, s.after(extent.Max))
	return w
}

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
	// Now is the time in UTC, and Offset how far the connection's clock is ahead of it.
	Now    time.Time
	Offset time.Duration
	// ClockChange is how far the connection's clock was put back or forward near the start of the window.
	ClockChange time.Duration
	// Reached is the last run's Decision.Reached.
	Reached *Value
	// Groups says that the query sums up rows, so that it must read whole grains.
	Groups bool
	// Moves says that the query works out its cursor, which may then be ahead of its inputs'.
	Moves bool
}

// Horizon is the position after which a row may be dated ahead. A column with no zone may be on either clock.
func (s Situation) Horizon() Value { return At(s.Now.Add(min(s.Offset, 0))) }

func (s Situation) isFull() bool { return s.Rebuild || !s.Exists }

// Decision is what a run does.
type Decision struct {
	// Window is the whole, and Batches its pieces: one without microbatches, and none when it is empty.
	Window  Window
	Batches []Window
	// Whole is all that a rebuild would read.
	Whole Window
	// Reached is how far the inputs had really got, when rows that are dated ahead keep the table from telling.
	// Once their date has come they look like any other, so the next run must be told.
	Reached *Value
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
	d := Decision{Reached: in.Reached}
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
	d.Whole = s.whole(in, available)
	if !s.Clock && in.Start == "" && in.End == "" {
		d.Reached = reached(in)
	}
	if err := s.cut(in, &d); err != nil {
		return d, err
	}
	// Rows with no position lie in no window, so each run that has no end of the user's takes them with its last batch.
	d.Batches[len(d.Batches)-1].Nulls = s.Start == nil && (d.Window.Open || in.End == "")
	return d, nil
}

func (s *Spec) whole(in Situation, available Window) Window {
	whole := Window{Start: s.Scale.Lowest(), End: available.End, Open: true, Nulls: true}
	if in.End != "" {
		whole.End = s.Scale.Highest()
	}
	if s.Start != nil {
		whole.Start, whole.Open, whole.Nulls = *s.Start, false, false
	}
	if s.End != nil {
		whole.End = min(whole.End, *s.End)
	}
	return whole
}

// reached is nil unless a table has rows that are dated ahead.
func reached(in Situation) *Value {
	isAhead := in.Destination != nil && in.Destination.Ahead
	slowest := in.Horizon()
	for _, extent := range in.Inputs {
		isAhead = isAhead || extent != nil && extent.Ahead
		if progress := extent.progress(); progress != nil {
			slowest = min(slowest, *progress)
		}
	}
	if !isAhead {
		return nil
	}
	return &slowest
}

// available is the window that the inputs, or the clock, have data for.
func (s *Spec) available(in Situation, d *Decision) Window {
	if s.Clock {
		earliest, latest := At(in.Now), At(in.Now)
		if !s.EventTime {
			earliest, latest = in.Horizon(), At(in.Now.Add(max(in.Offset, 0)))
		}
		return Window{Start: s.Scale.add(s.Scale.floor(earliest), s.Lookback, -1), End: s.Scale.after(latest)}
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
		w.End = s.Scale.InclusiveEnd(in.End)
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
	if progress := in.Destination.progress(); progress != nil && !s.Clock {
		last := *progress
		if in.Reached != nil {
			last = min(last, *in.Reached)
		}
		if in.Moves {
			last = min(last, s.Scale.floor(available.End-1))
		}
		start = last
		if in.Replay.IsZero() {
			start = s.Scale.add(last, s.Lookback, -1)
		}
		start = s.Scale.add(start, duration.Period{Fixed: in.ClockChange}, -1)
		// A cursor on a grain's edge may stand for the whole grain. With several inputs,
		// the slowest may still be filling the grain in which a faster one set the cursor.
		isOnEdge := s.Scale.floor(last) == last
		if isOnEdge || in.Groups || len(s.Inputs) > 1 || !s.BatchSize.IsZero() {
			start = s.Scale.floor(start)
		}
	}
	if !in.Replay.IsZero() {
		start = min(start, s.Scale.floor(s.Scale.add(available.End, in.Replay, -1)))
	}
	return start
}
