package cursor

import (
	"fmt"

	"runnel/analysis/duration"
)

// isFarAhead reports whether a position is later than now in every zone. What a watermark finds there is one batch.
func (s *Spec) isFarAhead(in Situation, position Value) bool {
	return s.Scale != Integer && !s.Clock && in.End == "" && position > At(in.Now.Add(duration.Day))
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
		if s.isFarAhead(in, start) {
			end = d.Window.End
		}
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
