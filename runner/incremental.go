package runner

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/cursor"
	"runnel/runner/duration"
	"runnel/runner/engine"
	"runnel/runner/state"
	"runnel/runner/write"
)

// course is what a run does with an incremental model. Plan shows it and Build follows it.
type course struct {
	exists, rebuild bool
	// blank says that the table has no position yet.
	blank bool
	// because says why the table is rebuilt, or more of it than usual.
	because string
	replay  duration.Period
	cursor.Decision
}

func (c *course) amends() bool { return c.exists && !c.rebuild }

// chooseCourse decides between a first build, a rebuild and an incremental run. It leaves the window open.
func (w *work) chooseCourse(ctx context.Context, recipe *recipe) (*course, error) {
	exists, err := w.hasTable(ctx)
	c := &course{exists: exists}
	record, recorded := w.State.Get(state.Key(w.DB, w.node.Relation()))
	changed := recorded && record.Query != w.sums.Of(ctx, w.Snapshot, w.node).Query
	switch {
	case !c.exists:
	case w.node.Config().Bool("full_refresh", w.options.FullRefresh):
		c.rebuild, c.because = true, "full refresh"
	case changed && recipe.replayAll:
		c.rebuild, c.because = true, "its query changed, and replay_on_change is full"
	case changed && !recipe.replay.IsZero():
		c.replay, c.because = recipe.replay, "its query changed, so the last "+recipe.replay.String()+" are replayed"
	}
	return c, err
}

// describe says what the course comes to, in a few words.
func (c *course) describe(recipe *recipe) string {
	what := "incremental " + string(recipe.change.Strategy)
	if c.rebuild {
		what = "rebuilt"
	} else if !c.exists {
		what = "first build"
	}
	switch {
	case recipe.cursor == nil:
		return what
	case len(c.EmptyInputs) > 0 && c.exists:
		return noInputRows(c.EmptyInputs)
	case len(c.EmptyInputs) > 0:
		return "created empty: " + noInputRows(c.EmptyInputs)
	case len(c.Batches) == 0:
		return "nothing to do: the window is empty"
	case len(c.Batches) > 1:
		return fmt.Sprintf("%s, %s in %d batches", what, recipe.cursor.Scale.Describe(c.Window), len(c.Batches))
	}
	return what + ", " + recipe.cursor.Scale.Describe(c.Window)
}

func noInputRows(inputs []string) string { return "no input rows (" + strings.Join(inputs, ", ") + ")" }

func (c *course) warnings() []string {
	if !c.Waiting {
		return c.Warnings
	}
	return append(c.Warnings, "waiting on empty input "+strings.Join(c.EmptyInputs, ", ")+"; other inputs have new rows")
}

func (w *work) incremental(ctx context.Context, recipe *recipe) error {
	c, err := w.chooseCourse(ctx, recipe)
	if err != nil {
		return err
	}
	w.isIncremental = c.amends()
	if recipe.cursor != nil {
		return w.followCursor(ctx, recipe, c)
	}
	query, err := w.query(ctx, rendering{})
	if err != nil {
		return err
	}
	w.result.Message = c.describe(recipe)
	return w.commit(ctx, step{amends: c.amends()}, func(destination *write.Table) error {
		return w.writeQuery(ctx, destination, query, recipe.change)
	})
}

func (w *work) writeQuery(ctx context.Context, destination *write.Table, query string, change write.Change) error {
	if w.isIncremental {
		return destination.Apply(ctx, w.fill(ctx, query, false), change)
	}
	return destination.Replace(ctx, w.fill(ctx, query, true))
}

func (w *work) followCursor(ctx context.Context, recipe *recipe, c *course) error {
	err := w.decideWindow(ctx, recipe, c, w.relationSQL)
	w.result.EmptyCursorInputs = append(w.result.EmptyCursorInputs, c.EmptyInputs...)
	if err != nil {
		return err
	}
	w.result.Message, w.result.WaitingOnEmptyInputs = c.describe(recipe), c.Waiting
	w.warn(c.warnings()...)
	volatile := w.volatileColumns(ctx)
	w.needed = strings.Split(strings.Join(append([]string{recipe.cursor.Column}, recipe.change.Keys...), ","), ",")
	// A table that we made over empty inputs has types that were guessed from nothing, so its first rows replace it.
	if _, ours := w.State.Get(state.Key(w.DB, w.node.Relation())); ours && c.blank {
		rows, err := w.session.Count(ctx, w.DB.Name(w.node.Relation()))
		if w.isIncremental = rows > 0; err != nil {
			return err
		}
	}
	switch {
	case !c.exists && len(c.Batches) == 0:
		return w.commit(ctx, step{}, func(destination *write.Table) error { return w.createEmpty(ctx, destination, recipe) })
	// Nothing but the clock says where the next run starts, so a first build that stopped half-way would leave a gap.
	case len(c.Batches) > 1 && (c.rebuild || !c.exists && recipe.cursor.Clock):
		return w.commit(ctx, step{}, func(destination *write.Table) error {
			return destination.Replace(ctx, w.fillInBatches(ctx, destination, recipe, c.Batches, volatile))
		})
	}
	for i, batch := range c.Batches {
		query, err := w.query(ctx, w.through(recipe, batch))
		if err != nil {
			return err
		}
		err = w.commit(ctx, step{amends: w.isIncremental, notFirst: i > 0, notLast: i < len(c.Batches)-1}, func(destination *write.Table) error {
			return w.writeQuery(ctx, destination, query, w.changeWithin(recipe, batch, volatile))
		})
		if err != nil {
			if i > 0 {
				w.warn("the batches before " + recipe.cursor.Scale.Format(batch.Start) + " are written")
			}
			return err
		}
		w.isIncremental = true
	}
	return nil
}

// createEmpty makes the table with no rows, whatever the query would make of no input: a row could set the cursor.
func (w *work) createEmpty(ctx context.Context, destination *write.Table, recipe *recipe) error {
	query, err := w.query(ctx, w.through(recipe, cursor.Window{}))
	if err != nil {
		return err
	}
	return destination.Replace(ctx, w.fill(ctx, "select * from "+engine.Subquery(w.DB.Dialect, query)+" nothing_yet limit 0", true))
}

func (w *work) fillInBatches(ctx context.Context, destination *write.Table, recipe *recipe, batches []cursor.Window, volatile map[string]bool) write.Fill {
	return func(staged project.Relation) (int64, error) {
		aside := destination.Aside(staged)
		for i, batch := range batches {
			query, err := w.query(ctx, w.through(recipe, batch))
			if err == nil && i == 0 {
				aside.Rows, err = w.fill(ctx, query, true)(staged)
			} else if err == nil {
				err = aside.Apply(ctx, w.fill(ctx, query, false), w.changeWithin(recipe, batch, volatile))
			}
			if err != nil {
				return 0, err
			}
		}
		return aside.Rows, nil
	}
}
