package cursorsql

import (
	"context"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"runnel/analysis/cursor"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Describe finds the type of a column that a setting names.
func (w Writer) Describe(ctx context.Context, session *engine.Session, from, name string) (Column, error) {
	column := Column{SQL: w.Spell(name)}
	described, err := session.Describe(ctx, fmt.Sprintf("select %s from %s runnel_input", column.SQL, from))
	if err == nil {
		column.Kind = w.DB.KindOf(described[0].Type)
	}
	return column, err
}

// Extent reads how far a column reaches, and how far up to a horizon. It gives nil for rows with no position.
func (w Writer) Extent(ctx context.Context, session *engine.Session, from string, column Column, horizon cursor.Value) (*cursor.Extent, error) {
	extent, err := w.Span(ctx, session, from, column)
	if extent == nil || w.Spec.Scale == cursor.Integer || extent.Max <= horizon {
		return extent, err
	}
	isPast := w.Within(cursor.Window{Start: w.Spec.Scale.Lowest(), End: horizon, Open: true}, column)
	past, err := w.Span(ctx, session, fmt.Sprintf("(select %s from %s runnel_input where %s)", column.SQL, from, isPast), column)
	extent.Ahead = true
	if past != nil {
		extent.Past = &past.Max
	}
	return extent, err
}

// Span reads the least and the greatest position in a column. It gives nil for rows with no position.
func (w Writer) Span(ctx context.Context, session *engine.Session, from string, column Column) (*cursor.Extent, error) {
	from += " runnel_input"
	row, err := session.Value(ctx, fmt.Sprintf("select 1 from %s where %s is not null limit 1", from, column.SQL))
	if row == nil {
		return nil, err
	}
	position := w.position(column.SQL)
	if w.isOnWallClock(column) {
		// When clocks go back, the last instant may not show the latest time, but one close to it does.
		from += fmt.Sprintf(" where %[1]s >= (select max(%[1]s) from %[2]s) - %[3]s or %[1]s <= (select min(%[1]s) from %[2]s) + %[3]s",
			column.SQL, from, fmt.Sprintf("interval '%d' hour", LongestClockChange/time.Hour))
		position = w.wallClock(position)
	}
	ends := w.readable("min("+position+")", column) + ", " + w.readable("max("+position+")", column)
	_, rows, err := session.Fetch(ctx, fmt.Sprintf("select %s, count(%s) - count(%s) from %s", ends, column.SQL, position, from), 1)
	switch {
	case err != nil:
		return nil, err
	case rows[0][2] != int64(0):
		return nil, engine.Refusal(fmt.Sprintf("%v of its values are not timestamps like 2026-01-31 08:00:00", rows[0][2]))
	}
	var extent cursor.Extent
	if extent.Min, err = PositionOf(w.Spec.Scale, rows[0][0]); err == nil {
		extent.Max, err = PositionOf(w.Spec.Scale, rows[0][1])
	}
	if err != nil {
		return nil, engine.Refusal(err.Error())
	}
	return &extent, nil
}

// readable makes a position a timestamp that PositionOf can read, which infinity is not.
func (w Writer) readable(position string, column Column) string {
	scale := w.Spec.Scale
	if scale == cursor.Integer || w.DB.Untyped || w.Spec.EventTime && column.Kind == types.TimestampTZ {
		return position
	}
	return fmt.Sprintf("greatest(least(%s, %s), %s)", w.wallClock(position), w.literal(scale.Highest()), w.literal(scale.Lowest()))
}

// LongestClockChange is more than any zone puts its clocks back or forward by for the summer.
const LongestClockChange = 3 * time.Hour

// Offset is how far the clock by which a session reads timestamps with a zone is ahead of UTC, at some instant.
func Offset(ctx context.Context, session *engine.Session, at time.Time) (time.Duration, error) {
	at = at.Truncate(time.Second)
	cell, err := session.Value(ctx, "select "+session.Cast(session.LiteralAs(at, types.TimestampTZ), session.TypeName(types.Timestamp)))
	if err != nil {
		return 0, err
	}
	shown, err := PositionOf(cursor.Second, cell)
	return shown.Time().Sub(at), err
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
