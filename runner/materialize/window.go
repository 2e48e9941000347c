package materialize

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/cursor"
	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/write"
)

func (a *Asset) windows() cursorsql.Writer {
	return cursorsql.Writer{DB: a.DB, Scale: a.Recipe.Cursor.Scale}
}

// DecideWindow reads how far the inputs and the destination reach, before any working table exists.
// from gives what to select an input's rows from.
func (a *Asset) DecideWindow(ctx context.Context, recipe *Recipe, c *Course, from func(context.Context, *snapshot.Node) (string, error)) (err error) {
	spec := recipe.Cursor
	now := cursor.Situation{
		Flags: a.Cursor, Exists: c.Exists, Rebuild: c.Rebuild, Replay: c.replay, Now: a.Started, Inputs: map[string]*cursor.Extent{},
	}
	for _, input := range spec.Watermarks(now.Flags) {
		rows, err := from(ctx, recipe.Inputs[input.Name])
		if err == nil {
			now.Inputs[input.Name], err = a.windows().Extent(ctx, a.Session, rows, input.Column)
		}
		if err != nil {
			return a.windowFailure(ctx, spec, fmt.Errorf("reading %s: %w", input, err))
		}
	}
	if c.amends() && !spec.Clock && now.Start == "" {
		if now.Destination, err = a.windows().Extent(ctx, a.Session, a.DB.Name(a.Node.Relation()), spec.Column); err != nil {
			return a.windowFailure(ctx, spec, fmt.Errorf("reading its own column %s: %w", spec.Column, err))
		}
		c.blank = now.Destination == nil
	}
	switch c.Decision, err = spec.Decide(now); {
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

// through renders a cursor model so that it reads its inputs through a window.
func (a *Asset) through(recipe *Recipe, window cursor.Window) attempt.Rendering {
	spec := recipe.Cursor
	return attempt.Rendering{
		Variables: a.windows().Bounds(window),
		StandIn: func(entry *render.Entry, written string) string {
			for _, input := range spec.Inputs {
				if input.Filter && recipe.Inputs[input.Name].ID == entry.ID {
					return fmt.Sprintf("select * from %s runnel_input where %s", written, a.windows().Within(window, a.windows().Column(input.Column)))
				}
			}
			return ""
		},
	}
}

func (a *Asset) changeWithin(recipe *Recipe, window cursor.Window, volatile map[string]bool) write.Change {
	change := recipe.change
	change.Cursor = &write.Cursor{
		Column: recipe.Cursor.Column, Volatile: volatile, Within: func(column string) string { return a.windows().Within(window, column) },
	}
	return change
}

// volatileColumns reads the offline SQL, in which the values of a run are holes.
func (a *Asset) volatileColumns(ctx context.Context) map[string]bool {
	output := compile.SQL(ctx, a.Snapshot, a.Node, compile.Request{Incremental: true})
	return cursorsql.Volatile(output.SQL, a.DB.Dialect)
}
