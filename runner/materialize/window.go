package materialize

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel/analysis/compile"
	"runnel/analysis/cursor"
	"runnel/analysis/diag"
	"runnel/analysis/duration"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/runner/cursorsql"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

func (a *Asset) windows() cursorsql.Writer { return cursorsql.Writer{DB: a.DB, Spec: a.Recipe.Cursor} }

// RowsOf gives what to select an input's rows from, or "" when they can't be read yet.
type RowsOf func(context.Context, *snapshot.Node) (string, error)

// DecideWindow reads how far the inputs and the destination reach, before any working table exists.
func (a *Asset) DecideWindow(ctx context.Context, c *Course, from RowsOf) error {
	spec := a.Recipe.Cursor
	now, err := a.survey(ctx, c, from)
	if err != nil {
		return a.windowFailure(ctx, spec, err)
	}
	c.Decision, err = spec.Decide(now)
	if err == nil && c.amends() && c.hasZones && now.Start == "" && !spec.EventTime {
		now.ClockChange, err = a.clockChange(ctx, c.Window.Start)
		if err != nil {
			return err
		}
		c.Decision, err = spec.Decide(now)
	}
	switch {
	case errors.Is(err, cursor.ErrEmptyRebuild):
		cause := "its window is empty"
		if len(c.EmptyInputs) > 0 {
			cause = noInputRows(c.EmptyInputs)
		}
		return outcome.FailAtKey(a.Node, "cursor", diag.EmptyRebuild, "Rebuilding '%s' (%s) would replace its table with nothing: %s. Its rows are kept. "+
			"Load the inputs first, or set the window with --start-cursor and --end-cursor", a.Node.DisplayName(), c.Because, cause)
	case errors.Is(err, cursor.ErrTooManyBatches):
		return outcome.FailAtKey(a.Node, "batch_size", diag.LimitExceeded, "'%s' has %v", a.Node.DisplayName(), err)
	case err != nil:
		return a.windowFailure(ctx, spec, engine.Refusal(err.Error()))
	}
	return nil
}

func (a *Asset) windowFailure(ctx context.Context, spec *cursor.Spec, cause error) error {
	inputs := make([]string, len(spec.Inputs))
	for i, input := range spec.Inputs {
		inputs[i] = input.String()
	}
	explained := a.Explain(ctx, cause)
	failure := outcome.FailAtKey(a.Node, "cursor", diag.EmptyRebuild, "The cursor window of '%s' can't be worked out from its inputs (%s). "+
		"Mend them, or set it with --start-cursor and --end-cursor. The cause: %s", a.Node.DisplayName(), strings.Join(inputs, ", "), explained.Message)
	if failure.Final = explained.Final; explained.Code == diag.MissingUpstream {
		failure.Code, failure.Diagnostics, failure.MissingUpstream = explained.Code, explained.Diagnostics, explained.MissingUpstream
	}
	return failure
}

// survey reads all that the window depends on.
func (a *Asset) survey(ctx context.Context, c *Course, from RowsOf) (now cursor.Situation, err error) {
	spec := a.Recipe.Cursor
	a.readQuery(ctx, c)
	now = cursor.Situation{
		Flags: a.Cursor, Exists: c.Exists, Rebuild: c.Rebuild, Replay: c.replay, Now: a.Started,
		Inputs: map[string]*cursor.Extent{}, Groups: c.reading.Groups, Moves: c.reading.Moves,
	}
	if spec.Scale != cursor.Integer {
		now.Offset, err = cursorsql.Offset(ctx, a.Session, a.Started)
		if err != nil {
			return now, err
		}
	}
	c.columns = map[string]cursorsql.Column{}
	for _, input := range spec.Inputs {
		if err := a.surveyInput(ctx, c, &now, input, from); err != nil {
			return now, fmt.Errorf("reading %s: %w", input, err)
		}
	}
	if c.amends() {
		record, _ := a.State.Get(a.stateKey())
		now.Reached = record.Reached
	}
	if c.amends() && !spec.Clock && now.Start == "" {
		now.Destination, _, err = a.extentOf(ctx, c, a.DB.Name(a.Node.Relation()), spec.Column, now.Horizon())
		if err != nil {
			return now, fmt.Errorf("reading its own column %s: %w", spec.Column, err)
		}
		c.blank = now.Destination == nil
	}
	if spec.EventTime && c.hasZones && c.reading.Converts {
		// Batches are cut in UTC, and the query cuts by the connection's clock, in winter or in summer.
		inOtherSeason, err := cursorsql.Offset(ctx, a.Session, a.Started.Add(182*duration.Day))
		c.reading.Moves = c.reading.Moves || now.Offset != 0 || inOtherSeason != 0
		return now, err
	}
	return now, nil
}

func (a *Asset) surveyInput(ctx context.Context, c *Course, now *cursor.Situation, input cursor.Input, from RowsOf) error {
	rows, err := from(ctx, a.Recipe.Inputs[input.Name])
	if err != nil || rows == "" {
		return err
	}
	if slices.Contains(a.Recipe.Cursor.Watermarks(now.Flags), input) {
		now.Inputs[input.Name], c.columns[input.Name], err = a.extentOf(ctx, c, rows, input.Column, now.Horizon())
		return err
	}
	c.columns[input.Name], err = a.cursorColumn(ctx, c, rows, input.Column)
	if errors.Is(err, engine.ErrNoRelation) {
		return nil // A hook may yet create it.
	}
	return err
}

func (a *Asset) cursorColumn(ctx context.Context, c *Course, rows, name string) (cursorsql.Column, error) {
	column, err := a.windows().Describe(ctx, a.Session, rows, name)
	c.hasZones = c.hasZones || column.Kind == types.TimestampTZ
	return column, err
}

func (a *Asset) extentOf(ctx context.Context, c *Course, rows, name string, horizon cursor.Value) (*cursor.Extent, cursorsql.Column, error) {
	column, err := a.cursorColumn(ctx, c, rows, name)
	if err != nil {
		return nil, column, err
	}
	extent, err := a.windows().Extent(ctx, a.Session, rows, column, horizon)
	return extent, column, err
}

// clockChange is how far the connection's clock is put back or forward from about a window's start to the end of its
// lookback. Rows that come later may then show an earlier time. No row crosses midnight in that way.
func (a *Asset) clockChange(ctx context.Context, start cursor.Value) (time.Duration, error) {
	shown := start.Time()
	if shown.Equal(shown.Truncate(duration.Day)) {
		return 0, nil
	}
	offset, err := cursorsql.Offset(ctx, a.Session, shown)
	if err != nil {
		return 0, err
	}
	instant := shown.Add(-offset)
	before, err := cursorsql.Offset(ctx, a.Session, instant.Add(-cursorsql.LongestClockChange))
	if err != nil {
		return 0, err
	}
	after, err := cursorsql.Offset(ctx, a.Session, instant.Add(a.Recipe.Cursor.Lookback.Fixed+cursorsql.LongestClockChange))
	return (after - before).Abs(), err
}

// readQuery looks at the offline SQL, in which the values of a run are holes.
func (a *Asset) readQuery(ctx context.Context, c *Course) {
	output := compile.SQL(ctx, a.Snapshot, a.Node, compile.Request{Incremental: true})
	var columns, ephemeral []string
	for _, input := range a.Recipe.Cursor.Inputs {
		columns = append(columns, input.Column)
		if node := a.Recipe.Inputs[input.Name]; node.Materialization() == project.AsEphemeral {
			ephemeral = append(ephemeral, node.Relation().Identifier)
		}
	}
	c.volatile = cursorsql.Volatile(output.SQL, a.DB.Dialect)
	c.reading = cursorsql.Read(output.SQL, a.DB.Dialect, a.Recipe.Cursor.Column, columns, ephemeral)
}
