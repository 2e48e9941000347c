// Package cursorsql writes the windows of package cursor as SQL, and reads positions from tables.
//
// A position has no zone. In a column that has one it is the time on the connection's clock, by which date_trunc
// cuts days too. For dbt's microbatch strategy it is the time in UTC.
package cursorsql

import (
	"fmt"
	"strings"

	"runnel/analysis/cursor"
	"runnel/analysis/duration"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/analysis/template/render"
	"runnel/runner/engine"
)

// Writer writes the positions and windows of one cursor as SQL for one engine.
type Writer struct {
	DB   *engine.Database
	Spec *cursor.Spec
}

// Column is a column that holds positions.
type Column struct {
	SQL  string
	Kind types.Kind
}

// Spell writes a column's name from a setting, in which it may have quotes already.
func (w Writer) Spell(column string) string {
	if strings.HasPrefix(column, `"`) {
		return column
	}
	return w.DB.Dialect.Spell(column)
}

// position is an expression as it can be ordered. SQLite keeps times as text, in many spellings.
func (w Writer) position(expression string) string {
	if w.Spec.Scale == cursor.Integer {
		return expression
	}
	return w.DB.Instant(expression)
}

func (w Writer) isOnWallClock(column Column) bool {
	return column.Kind == types.TimestampTZ && !w.Spec.EventTime && !w.DB.Untyped
}

func (w Writer) wallClock(expression string) string {
	return w.DB.Cast(expression, w.DB.TypeName(types.Timestamp))
}

func (w Writer) literal(v cursor.Value) string {
	switch {
	case w.Spec.Scale == cursor.Integer:
		return w.DB.Literal(int64(v))
	case w.DB.Untyped:
		// Midnight is a bare date, which sorts before every other spelling of that day.
		return w.DB.Literal(w.Spec.Scale.Format(min(v, w.Spec.Scale.Highest())))
	}
	return w.DB.LiteralAs(v.Time(), types.Timestamp)
}

// zoneSlack is more than the clocks of any two zones differ by.
var zoneSlack = cursor.Value((2 * duration.Day).Microseconds())

// before and from write the conditions that a column lies on one side of an edge.
//
// An edge in the hour that clocks repeat or skip is no single instant, so a column with a zone is compared by the time
// that it shows. The rough comparison beside that can use an index, and spares most rows the conversion.
func (w Writer) before(edge cursor.Value, column Column) string {
	if !w.isOnWallClock(column) {
		return w.position(column.SQL) + " < " + w.edge(edge, column)
	}
	return fmt.Sprintf("%[1]s < %[2]s and (%[1]s < %[3]s or %[4]s < %[5]s)",
		column.SQL, w.literal(edge+zoneSlack), w.literal(w.earlier(edge)), w.wallClock(column.SQL), w.literal(edge))
}

func (w Writer) from(edge cursor.Value, column Column) string {
	if !w.isOnWallClock(column) {
		return w.position(column.SQL) + " >= " + w.edge(edge, column)
	}
	return fmt.Sprintf("%s >= %s and %s >= %s", column.SQL, w.literal(w.earlier(edge)), w.wallClock(column.SQL), w.literal(edge))
}

func (w Writer) earlier(edge cursor.Value) cursor.Value {
	return max(edge-zoneSlack, w.Spec.Scale.Lowest())
}

// edge writes a position so that it can be compared with a column.
func (w Writer) edge(v cursor.Value, column Column) string {
	if w.Spec.EventTime && !w.DB.Untyped {
		switch column.Kind {
		case types.TimestampTZ:
			return w.DB.LiteralAs(v.Time(), types.TimestampTZ)
		case types.Text: // dbt compares text as text.
			return w.DB.Literal(engine.Format(v.Time(), types.TimestampTZ))
		}
	}
	return w.position(w.literal(v))
}

// Within writes the condition that a column lies in a window.
func (w Writer) Within(window cursor.Window, column Column) string {
	if window.IsEmpty() {
		return "false" // Whatever the column's type: a seed with no rows has nothing to tell it by.
	}
	condition := column.SQL + " is not null"
	if window.End < w.Spec.Scale.Highest() {
		condition = w.before(window.End, column)
	}
	if !window.Open {
		condition = w.from(window.Start, column) + " and " + condition
	}
	if window.Nulls {
		condition += " or " + column.SQL + " is null"
	}
	return "(" + condition + ")"
}

var batchIDLayouts = map[cursor.Scale]string{cursor.Hour: "20060102T15", cursor.Day: "20060102", cursor.Month: "200601", cursor.Year: "2006"}

// Batch is a window as templates see it.
func (w Writer) Batch(window cursor.Window) *render.Batch {
	batch := &render.Batch{StartSQL: w.literal(window.Start), EndSQL: w.literal(window.End), InUTC: w.Spec.EventTime}
	if w.Spec.Scale == cursor.Integer {
		return batch
	}
	batch.Start, batch.End = window.Start.Time(), window.End.Time()
	batch.ID = strings.NewReplacer("-", "", " ", "T", ":00:00", "").Replace(w.Spec.Scale.Format(window.Start))
	if w.Spec.EventTime {
		batch.ID = batch.Start.Format(batchIDLayouts[w.Spec.Scale])
	}
	return batch
}

// Unbounded gives a cursor model the widest window, for a preview or a unit test. It is nil for any other node.
func Unbounded(db *engine.Database, config project.Config) map[string]any {
	spec, err := cursor.Read(config)
	if spec == nil || err != nil {
		return nil
	}
	return Writer{db, spec}.Batch(cursor.Window{Start: spec.Scale.Lowest(), End: spec.Scale.Highest()}).Variables()
}
