package materialize

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/cursor"
	"runnel/analysis/duration"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/write"
)

// Course is what a run does with an incremental model. Plan shows it and Build follows it.
type Course struct {
	Exists, Rebuild bool
	// blank says that the table has no position yet.
	blank bool
	// Because says why the table is rebuilt, or more of it than usual.
	Because string
	replay  duration.Period
	// unsure says that the query may have changed, but is not replayed.
	unsure bool
	cursor.Decision

	// The rest is what DecideWindow learns of a cursor model. columns are the inputs', by the name of each input.
	columns  map[string]cursorsql.Column
	hasZones bool
	reading  cursorsql.Reading
	volatile map[string]bool
}

func (c *Course) amends() bool { return c.Exists && !c.Rebuild }

// ChooseCourse decides between a first build, a rebuild and an incremental run. It leaves the window open.
func (a *Asset) ChooseCourse(ctx context.Context) (*Course, error) {
	recipe := a.Recipe
	exists, err := a.hasTable(ctx)
	c := &Course{Exists: exists}
	changed, known := a.queryChanged(ctx)
	switch {
	case !c.Exists:
	case settings.FullRefresh(a.Node, a.FullRefresh):
		c.Rebuild, c.Because = true, "full refresh"
	case changed && recipe.ReplayAll:
		c.Rebuild, c.Because = true, "its query changed, and replay_on_change is full"
	case changed && !recipe.Replay.IsZero():
		c.replay, c.Because = recipe.Replay, "its query changed, so the last "+recipe.Replay.String()+" are replayed"
	case !known:
		c.unsure = recipe.ReplayAll || !recipe.Replay.IsZero()
	}
	return c, err
}

// Describe says what the course comes to, in a few words.
func (c *Course) Describe(recipe *Recipe) string {
	what := "incremental " + string(recipe.change.Strategy)
	if recipe.Cursor != nil && recipe.Cursor.EventTime {
		what = "incremental microbatch"
	}
	if c.Rebuild {
		what = "rebuilt"
	} else if !c.Exists {
		what = "first build"
	}
	switch {
	case recipe.Cursor == nil:
		return what
	case len(c.EmptyInputs) > 0 && c.Exists:
		return noInputRows(c.EmptyInputs)
	case len(c.EmptyInputs) > 0:
		return "created empty: " + noInputRows(c.EmptyInputs)
	case len(c.Batches) == 0:
		return "nothing to do: the window is empty"
	case len(c.Batches) > 1:
		return fmt.Sprintf("%s, %s in %d batches", what, recipe.Cursor.Scale.Describe(c.Window), len(c.Batches))
	}
	return what + ", " + recipe.Cursor.Scale.Describe(c.Window)
}

func noInputRows(inputs []string) string { return "no input rows (" + strings.Join(inputs, ", ") + ")" }

// AllWarnings adds those of the course to those of the decision.
func (c *Course) AllWarnings() []string {
	warnings := slices.Clone(c.Warnings)
	if c.Waiting {
		warnings = append(warnings, "waiting on empty input "+strings.Join(c.EmptyInputs, ", ")+"; other inputs have new rows")
	}
	if c.unsure {
		warnings = append(warnings, "an earlier Runnel built it, and nothing is replayed; if its query was edited since, use --full-refresh")
	}
	return warnings
}

func (a *Asset) incremental(ctx context.Context) error {
	c, err := a.ChooseCourse(ctx)
	if err != nil {
		return err
	}
	a.IsIncremental = c.amends()
	if a.Recipe.Cursor != nil {
		return a.followCursor(ctx, c)
	}
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	a.Result.Message = c.Describe(a.Recipe)
	a.Warn(c.AllWarnings()...)
	return a.commit(ctx, step{amends: c.amends()}, func(destination *write.Table) error {
		return a.writeQuery(ctx, destination, query)
	})
}

func (a *Asset) writeQuery(ctx context.Context, destination *write.Table, query string) error {
	if !a.IsIncremental {
		return destination.Replace(ctx, a.fill(ctx, query, true))
	}
	change, err := a.renderChange(ctx)
	if err != nil {
		return err
	}
	return destination.Apply(ctx, a.fill(ctx, query, false), change)
}

func (a *Asset) followCursor(ctx context.Context, c *Course) error {
	recipe := a.Recipe
	err := a.DecideWindow(ctx, c, a.RelationSQL)
	a.Result.EmptyCursorInputs = append(a.Result.EmptyCursorInputs, c.EmptyInputs...)
	if err != nil {
		return err
	}
	a.Result.WaitingOnEmptyInputs, a.reached = c.Waiting, c.Reached
	a.Warn(c.AllWarnings()...)
	// One key may list several columns, with commas between them.
	a.needed = strings.Split(strings.Join(append([]string{recipe.Cursor.Column}, recipe.change.Keys...), ","), ",")
	// A table that we made over empty inputs has types that were guessed from nothing, so its first rows replace it.
	if _, ours := a.State.Get(a.stateKey()); ours && c.blank {
		rows, err := a.Session.Count(ctx, a.DB.Name(a.Node.Relation()))
		if err != nil {
			return err
		}
		a.IsIncremental = rows > 0
	}
	if a.IsIncremental {
		a.recallLateColumns()
	}
	if err := a.joinBatches(ctx, c); err != nil {
		return err
	}
	a.Result.Message = c.Describe(recipe)
	switch {
	case !c.Exists && len(c.Batches) == 0:
		return a.commit(ctx, step{}, func(destination *write.Table) error { return a.createEmpty(ctx, c, destination) })
	// Nothing but the clock says where the next run starts, so a first build that stopped half-way would leave a gap.
	case len(c.Batches) > 1 && (c.Rebuild || !c.Exists && recipe.Cursor.Clock):
		return a.commit(ctx, step{}, func(destination *write.Table) error {
			return destination.Replace(ctx, a.fillInBatches(ctx, c, destination))
		})
	}
	return a.commitEachBatch(ctx, c)
}

// joinBatches makes one batch of the window when each would have to read the whole inputs.
func (a *Asset) joinBatches(ctx context.Context, c *Course) error {
	if !c.reading.Moves || len(c.Batches) < 2 {
		return nil
	}
	first, err := a.newBatch(ctx, c, c.Batches[0])
	if err == nil && first.mayWiden {
		last := c.Batches[len(c.Batches)-1]
		last.Start = c.Window.Start
		c.Batches = []cursor.Window{last}
	}
	return err
}

func (a *Asset) commitEachBatch(ctx context.Context, c *Course) error {
	for i, window := range c.Batches {
		b, err := a.newBatch(ctx, c, window)
		if err == nil {
			s := step{amends: a.IsIncremental, notFirst: i > 0, notLast: i < len(c.Batches)-1}
			err = a.commit(ctx, s, func(destination *write.Table) error { return b.writeTo(ctx, destination, s.amends) })
		}
		if err != nil {
			if i > 0 {
				a.Warn("the batches before " + a.Recipe.Cursor.Scale.Format(window.Start) + " are written")
			}
			return err
		}
		a.IsIncremental = true
	}
	return nil
}

// createEmpty makes the table with no rows, whatever the query would make of no input: a row could set the cursor.
func (a *Asset) createEmpty(ctx context.Context, c *Course, destination *write.Table) error {
	query, _, err := a.renderThrough(ctx, c, cursor.Window{})
	if err != nil {
		return err
	}
	return destination.Replace(ctx, a.fillWithNoRows(ctx, query))
}

func (a *Asset) fillInBatches(ctx context.Context, c *Course, destination *write.Table) write.Fill {
	return func(staged project.Relation) (int64, error) {
		aside := destination.Aside(staged)
		for i, window := range c.Batches {
			b, err := a.newBatch(ctx, c, window)
			if err == nil && i == 0 {
				aside.Rows, err = b.rows(ctx, true)(staged)
			} else if err == nil {
				err = b.writeTo(ctx, aside, true)
			}
			if err != nil {
				return 0, err
			}
		}
		return aside.Rows, nil
	}
}
