package render

import (
	"time"

	"runnel/analysis/template/jinja"
)

// Batch is the window of rows that a cursor model is rendered for.
type Batch struct {
	// StartSQL and EndSQL are literals. The three fields after them are unset for an integer cursor.
	StartSQL, EndSQL string
	ID               string
	Start, End       time.Time
	// InUTC gives the times a zone.
	InUTC bool
	// FiltersAsDbt keeps Run.Substitute from what dbt reads whole: a relation's render(), and an ephemeral model's inputs.
	FiltersAsDbt bool
	// WasRead is set by a render in which the template looks at the window.
	WasRead bool
}

// batchVariable is no name that a template can write.
const batchVariable = "<batch>"

// Variables carry the batch in a Run.
func (b *Batch) Variables() map[string]any { return map[string]any{batchVariable: b} }

func (r *renderer) batch() *Batch {
	if r.Run == nil {
		return nil
	}
	batch, _ := r.Run.Variables[batchVariable].(*Batch)
	return batch
}

// batchDict is `model.batch`.
func (r *renderer) batchDict() jinja.Value {
	batch := r.batch()
	if batch == nil || batch.ID == "" {
		return nil
	}
	batch.WasRead = true
	var in *zone
	if batch.InUTC {
		in = utc
	}
	return jinja.NewDict("id", batch.ID, "event_time_start", newMoment(batch.Start, in), "event_time_end", newMoment(batch.End, in))
}

// cursorBound is what runnel.cursor_start() or runnel.cursor_end() gives, if the run has a window.
func (r *renderer) cursorBound(name string) (jinja.Value, bool) {
	batch := r.batch()
	if batch == nil {
		return nil, false
	}
	batch.WasRead = true
	if name == "cursor_start" {
		return batch.StartSQL, true
	}
	return batch.EndSQL, true
}

// readsWhole reports whether a relation escapes the filter of dbt's microbatch strategy.
func (r *renderer) readsWhole(byRender bool) bool {
	batch := r.batch()
	return batch != nil && batch.FiltersAsDbt && (byRender || r.Subject.Config.Materialized() == "ephemeral")
}
