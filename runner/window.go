package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/runner/cursor"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// decideWindow reads how far the inputs and the destination reach, before any working table exists.
// from gives what to select an input's rows from.
func (w *work) decideWindow(ctx context.Context, recipe *recipe, c *course, from func(context.Context, *snapshot.Node) (string, error)) (err error) {
	spec := recipe.cursor
	now := cursor.Situation{
		Flags: w.options.Cursor, Exists: c.exists, Rebuild: c.rebuild, Replay: c.replay, Now: w.Started, Inputs: map[string]*cursor.Extent{},
	}
	for _, input := range spec.Watermarks(now.Flags) {
		rows, err := from(ctx, recipe.inputs[input.Name])
		if err == nil {
			now.Inputs[input.Name], err = w.extent(ctx, spec.Scale, rows, input.Column)
		}
		if err != nil {
			return w.windowFailure(ctx, spec, fmt.Errorf("reading %s: %w", input, err))
		}
	}
	if c.amends() && !spec.Clock && now.Start == "" {
		if now.Destination, err = w.extent(ctx, spec.Scale, w.DB.Name(w.node.Relation()), spec.Column); err != nil {
			return w.windowFailure(ctx, spec, fmt.Errorf("reading its own column %s: %w", spec.Column, err))
		}
		c.blank = now.Destination == nil
	}
	switch c.Decision, err = spec.Decide(now); {
	case errors.Is(err, cursor.ErrEmptyRebuild):
		cause := "its window is empty"
		if len(c.EmptyInputs) > 0 {
			cause = noInputRows(c.EmptyInputs)
		}
		return failAtKey(w.node, "cursor", diag.EmptyRebuild, "Rebuilding '%s' (%s) would replace its table with nothing: %s. Its rows are kept. "+
			"Load the inputs first, or set the window with --start-cursor and --end-cursor", w.node.DisplayName(), c.because, cause)
	case errors.Is(err, cursor.ErrTooManyBatches):
		return failAtKey(w.node, "batch_size", diag.LimitExceeded, "'%s' has %v", w.node.DisplayName(), err)
	case err != nil:
		return w.windowFailure(ctx, spec, write.Refusal(err.Error()))
	}
	return nil
}

func (w *work) windowFailure(ctx context.Context, spec *cursor.Spec, cause error) error {
	inputs := make([]string, len(spec.Inputs))
	for i, input := range spec.Inputs {
		inputs[i] = input.String()
	}
	explained := w.explain(ctx, cause)
	failure := failAtKey(w.node, "cursor", diag.EmptyRebuild, "The cursor window of '%s' can't be worked out from its inputs (%s). "+
		"Mend them, or set it with --start-cursor and --end-cursor. The cause: %s", w.node.DisplayName(), strings.Join(inputs, ", "), explained.Message)
	if failure.final = explained.final; explained.Code == diag.MissingUpstream {
		failure.Code, failure.Diagnostics, failure.MissingUpstream = explained.Code, explained.Diagnostics, explained.MissingUpstream
	}
	return failure
}

// relationSQL is what follows FROM to read a node's rows.
func (w *work) relationSQL(ctx context.Context, node *snapshot.Node) (string, error) {
	switch {
	case node.Source != nil && node.Source.Expression != "":
		return node.Source.Expression, nil
	case materialization(node) == ephemeral:
		return w.subqueryOf(ctx, node)
	}
	return w.DB.Name(node.Relation()), nil
}

func (w *work) subqueryOf(ctx context.Context, model *snapshot.Node) (string, error) {
	query, err := w.query(ctx, rendering{subject: model})
	return engine.Subquery(w.DB.Dialect, query), err
}

// extent gives nil for rows with no position.
func (w *work) extent(ctx context.Context, scale cursor.Scale, from, column string) (*cursor.Extent, error) {
	column = w.spell(column)
	if row, err := w.session.Value(ctx, fmt.Sprintf("select 1 from %s runnel_input where %s is not null limit 1", from, column)); row == nil {
		return nil, err
	}
	position := w.position(scale, column)
	least, greatest := "min("+position+")", "max("+position+")"
	if scale != cursor.Integer && !w.DB.Untyped {
		// Windows are written as timestamps with no zone, so they are read as such, whatever the session's zone is.
		least, greatest = w.DB.Cast(least, w.DB.TypeName(engine.Timestamp)), w.DB.Cast(greatest, w.DB.TypeName(engine.Timestamp))
	}
	_, rows, err := w.session.Fetch(ctx, fmt.Sprintf("select %s, %s, count(%s) - count(%s) from %s runnel_input", least, greatest, column, position, from), 1)
	switch {
	case err != nil:
		return nil, err
	case rows[0][2] != int64(0):
		return nil, write.Refusal(fmt.Sprintf("%v of its values are not timestamps like 2026-01-31 08:00:00", rows[0][2]))
	}
	var extent cursor.Extent
	if extent.Min, err = positionOf(scale, rows[0][0]); err == nil {
		extent.Max, err = positionOf(scale, rows[0][1])
	}
	if err != nil {
		return nil, write.Refusal(err.Error())
	}
	return &extent, nil
}

func positionOf(scale cursor.Scale, cell any) (cursor.Value, error) {
	written := engine.Format(cell, engine.Timestamp)
	if _, isText := cell.(string); scale == cursor.Integer && isText {
		return 0, fmt.Errorf("%q is text, and the cursor is an integer", written)
	}
	if number, err := decimal.NewFromString(written); err == nil && scale == cursor.Integer {
		written = number.Floor().String()
	}
	return scale.Parse(written)
}

// spell writes a column's name from a setting, in which it may have quotes already.
func (w *work) spell(column string) string {
	if strings.HasPrefix(column, `"`) {
		return column
	}
	return w.DB.Dialect.Spell(column)
}

// position is a column as it can be ordered. SQLite keeps times as text, in many spellings.
func (w *work) position(scale cursor.Scale, column string) string {
	if scale == cursor.Integer {
		return column
	}
	return w.DB.Instant(column)
}

func (w *work) literal(scale cursor.Scale, v cursor.Value) string {
	switch {
	case scale == cursor.Integer:
		return w.DB.Literal(int64(v))
	case w.DB.Untyped:
		// Midnight is a bare date, which sorts before every other spelling of that day.
		return w.DB.Literal(scale.Format(v))
	}
	return w.DB.LiteralAs(v.Time(), engine.Timestamp)
}

// within writes the condition that a column lies in a window.
func (w *work) within(scale cursor.Scale, window cursor.Window, column string) string {
	if window.IsEmpty() {
		return "false" // Whatever the column's type: a seed with no rows has nothing to tell it by.
	}
	position, start, end := w.position(scale, column), w.literal(scale, window.Start), w.literal(scale, window.End)
	if window.Open {
		return fmt.Sprintf("(%s < %s or %s is null)", position, w.position(scale, end), column)
	}
	return fmt.Sprintf("(%s >= %s and %[1]s < %[3]s)", position, w.position(scale, start), w.position(scale, end))
}

// through renders a cursor model so that it reads its inputs through a window.
func (w *work) through(recipe *recipe, window cursor.Window) rendering {
	spec := recipe.cursor
	return rendering{
		variables: w.bounds(spec.Scale, window),
		standIn: func(entry *render.Entry, written string) string {
			for _, input := range spec.Inputs {
				if input.Filter && recipe.inputs[input.Name].ID == entry.ID {
					return fmt.Sprintf("select * from %s runnel_input where %s", written, w.within(spec.Scale, window, w.spell(input.Column)))
				}
			}
			return ""
		},
	}
}

// bounds are a window as templates see it.
func (w *work) bounds(scale cursor.Scale, window cursor.Window) map[string]any {
	variables := map[string]any{"cursor_start": w.literal(scale, window.Start), "cursor_end": w.literal(scale, window.End)}
	if scale != cursor.Integer {
		id := strings.NewReplacer("-", "", " ", "T", ":00:00", "").Replace(scale.Format(window.Start))
		variables["batch"] = data.Map{
			{Key: "id", Value: id},
			{Key: "event_time_start", Value: window.Start.Time().Format(time.DateTime)},
			{Key: "event_time_end", Value: window.End.Time().Format(time.DateTime)},
		}
	}
	return variables
}

// unbounded gives a cursor model the widest window, for a preview or a unit test. It is nil for any other node.
func (w *work) unbounded(node *snapshot.Node) map[string]any {
	spec, err := cursor.Read(node.Config())
	if spec == nil || err != nil {
		return nil
	}
	return w.bounds(spec.Scale, cursor.Window{Start: spec.Scale.Lowest(), End: spec.Scale.Highest()})
}

func (w *work) changeWithin(recipe *recipe, window cursor.Window, volatile map[string]bool) write.Change {
	change, scale := recipe.change, recipe.cursor.Scale
	change.Cursor = &write.Cursor{
		Column: recipe.cursor.Column, Volatile: volatile, Within: func(column string) string { return w.within(scale, window, column) },
	}
	return change
}

// volatileColumns reads the offline SQL, in which the values of a run are holes.
func (w *work) volatileColumns(ctx context.Context) map[string]bool {
	output := compile.SQL(ctx, w.Snapshot, w.node, compile.Request{Incremental: true})
	return cursor.Volatile(syntax.Parse(output.SQL, w.DB.Dialect.Grammar))
}
