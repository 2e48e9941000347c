// Package cursorsql writes the windows of package cursor as SQL, and reads positions from tables.
package cursorsql

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"runnel/analysis/cursor"
	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Writer writes the positions and windows of one scale as SQL for one engine.
type Writer struct {
	DB    *engine.Database
	Scale cursor.Scale
}

// Extent reads how far a column reaches. It gives nil for rows with no position.
func (w Writer) Extent(ctx context.Context, session *engine.Session, from, column string) (*cursor.Extent, error) {
	column = w.Column(column)
	if row, err := session.Value(ctx, fmt.Sprintf("select 1 from %s runnel_input where %s is not null limit 1", from, column)); row == nil {
		return nil, err
	}
	position := w.position(column)
	least, greatest := "min("+position+")", "max("+position+")"
	if w.Scale != cursor.Integer && !w.DB.Untyped {
		// Windows are written as timestamps with no zone, so they are read as such, whatever the session's zone is.
		least, greatest = w.DB.Cast(least, w.DB.TypeName(types.Timestamp)), w.DB.Cast(greatest, w.DB.TypeName(types.Timestamp))
	}
	_, rows, err := session.Fetch(ctx, fmt.Sprintf("select %s, %s, count(%s) - count(%s) from %s runnel_input", least, greatest, column, position, from), 1)
	switch {
	case err != nil:
		return nil, err
	case rows[0][2] != int64(0):
		return nil, engine.Refusal(fmt.Sprintf("%v of its values are not timestamps like 2026-01-31 08:00:00", rows[0][2]))
	}
	var extent cursor.Extent
	if extent.Min, err = PositionOf(w.Scale, rows[0][0]); err == nil {
		extent.Max, err = PositionOf(w.Scale, rows[0][1])
	}
	if err != nil {
		return nil, engine.Refusal(err.Error())
	}
	return &extent, nil
}

// PositionOf reads a position from an engine's cell.
func PositionOf(s cursor.Scale, cell any) (cursor.Value, error) {
	written := engine.Format(cell, types.Timestamp)
	if _, isText := cell.(string); s == cursor.Integer && isText {
		return 0, fmt.Errorf("%q is text, and the cursor is an integer", written)
	}
	if number, err := decimal.NewFromString(written); err == nil && s == cursor.Integer {
		written = number.Floor().String()
	}
	return s.Parse(written)
}

// Column writes a column's name from a setting, in which it may have quotes already.
func (w Writer) Column(column string) string {
	if strings.HasPrefix(column, `"`) {
		return column
	}
	return w.DB.Dialect.Spell(column)
}

// position is a column as it can be ordered. SQLite keeps times as text, in many spellings.
func (w Writer) position(column string) string {
	if w.Scale == cursor.Integer {
		return column
	}
	return w.DB.Instant(column)
}

func (w Writer) literal(v cursor.Value) string {
	switch {
	case w.Scale == cursor.Integer:
		return w.DB.Literal(int64(v))
	case w.DB.Untyped:
		// Midnight is a bare date, which sorts before every other spelling of that day.
		return w.DB.Literal(w.Scale.Format(v))
	}
	return w.DB.LiteralAs(v.Time(), types.Timestamp)
}

// Within writes the condition that a column lies in a window.
func (w Writer) Within(window cursor.Window, column string) string {
	if window.IsEmpty() {
		return "false" // Whatever the column's type: a seed with no rows has nothing to tell it by.
	}
	position, start, end := w.position(column), w.literal(window.Start), w.literal(window.End)
	if window.Open {
		return fmt.Sprintf("(%s < %s or %s is null)", position, w.position(end), column)
	}
	return fmt.Sprintf("(%s >= %s and %[1]s < %[3]s)", position, w.position(start), w.position(end))
}

// Bounds are a window as templates see it.
func (w Writer) Bounds(window cursor.Window) map[string]any {
	variables := map[string]any{"cursor_start": w.literal(window.Start), "cursor_end": w.literal(window.End)}
	if w.Scale != cursor.Integer {
		id := strings.NewReplacer("-", "", " ", "T", ":00:00", "").Replace(w.Scale.Format(window.Start))
		variables["batch"] = data.Map{
			{Key: "id", Value: id},
			{Key: "event_time_start", Value: window.Start.Time().Format(time.DateTime)},
			{Key: "event_time_end", Value: window.End.Time().Format(time.DateTime)},
		}
	}
	return variables
}

// Unbounded gives a cursor model the widest window, for a preview or a unit test. It is nil for any other node.
func Unbounded(db *engine.Database, config project.Config) map[string]any {
	spec, err := cursor.Read(config)
	if spec == nil || err != nil {
		return nil
	}
	return Writer{db, spec.Scale}.Bounds(cursor.Window{Start: spec.Scale.Lowest(), End: spec.Scale.Highest()})
}
