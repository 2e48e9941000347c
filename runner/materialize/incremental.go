package materialize

import (
	"context"
	"fmt"
	"runnel/analysis/settings"
	"strings"

	"runnel/analysis/cursor"
	"runnel/analysis/duration"
	"runnel/analysis/project"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/state"
	"runnel/runner/write"
)

// course is what a run does with an incremental model. Plan shows it and Build follows it.
type Course struct {
	Exists, Rebuild bool
	// blank says that the table has no position yet.
	blank bool
	// Because says why the table is rebuilt, or more of it than usual.
	Because string
	replay  duration.Period
	cursor.Decision
}

func (c *Course) amends() bool { return c.Exists && !c.Rebuild }

// ChooseCourse decides between a first build, a rebuild and an incremental run. It leaves the window open.
func (a *Asset) ChooseCourse(ctx context.Context, recipe *Recipe) (*Course, error) {
	exists, err := a.hasTable(ctx)
	c := &Course{Exists: exists}
	record, recorded := a.State.Get(state.Key(a.DB, a.Node.Relation()))
	changed := recorded && record.Query != a.Sums.Of(ctx, a.Snapshot, a.Node).Query
	switch {
	case !c.Exists:
	case settings.FullRefresh(a.Node, a.FullRefresh):
		c.Rebuild, c.Because = true, "full refresh"
	case changed && recipe.ReplayAll:
		c.Rebuild, c.Because = true, "its query changed, and replay_on_change is full"
	case changed && !recipe.Replay.IsZero():
		c.replay, c.Because = recipe.Replay, "its query changed, so the last "+recipe.Replay.String()+" are replayed"
	}
	return c, err
}

// Describe says what the course comes to, in a few words.
func (c *Course) Describe(recipe *Recipe) string {
	what := "incremental " + string(recipe.change.Strategy)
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

// AllWarnings adds the wait for an empty input to those of the decision.
func (c *Course) AllWarnings() []string {
	if !c.Waiting {
		return c.Warnings
	}
	return append(c.Warnings, "waiting on empty input "+strings.Join(c.EmptyInputs, ", ")+"; other inputs have new rows")
}

func (a *Asset) incremental(ctx context.Context, recipe *Recipe) error {
	c, err := a.ChooseCourse(ctx, recipe)
	if err != nil {
		return err
	}
	a.IsIncremental = c.amends()
	if recipe.Cursor != nil {
		return a.followCursor(ctx, recipe, c)
	}
	query, err := a.Query(ctx, attempt.Rendering{})
	if err != nil {
		return err
	}
	a.Result.Message = c.Describe(recipe)
	return a.commit(ctx, step{amends: c.amends()}, func(destination *write.Table) error {
		return a.writeQuery(ctx, destination, query, recipe.change)
	})
}

func (a *Asset) writeQuery(ctx context.Context, destination *write.Table, query string, change write.Change) error {
	if a.IsIncremental {
		return destination.Apply(ctx, a.fill(ctx, query, false), change)
	}
	return destination.Replace(ctx, a.fill(ctx, query, true))
}

func (a *Asset) followCursor(ctx context.Context, recipe *Recipe, c *Course) error {
	err := a.DecideWindow(ctx, recipe, c, a.RelationSQL)
	a.Result.EmptyCursorInputs = append(a.Result.EmptyCursorInputs, c.EmptyInputs...)
	if err != nil {
		return err
	}
	a.Result.Message, a.Result.WaitingOnEmptyInputs = c.Describe(recipe), c.Waiting
	a.Warn(c.AllWarnings()...)
	volatile := a.volatileColumns(ctx)
	a.needed = strings.Split(strings.Join(append([]string{recipe.Cursor.Column}, recipe.change.Keys...), ","), ",")
	// A table that we made over empty inputs has types that were guessed from nothing, so its first rows replace it.
	if _, ours := a.State.Get(state.Key(a.DB, a.Node.Relation())); ours && c.blank {
		rows, err := a.Session.Count(ctx, a.DB.Name(a.Node.Relation()))
		if a.IsIncremental = rows > 0; err != nil {
			return err
		}
	}
	switch {
	case !c.Exists && len(c.Batches) == 0:
		return a.commit(ctx, step{}, func(destination *write.Table) error { return a.createEmpty(ctx, destination, recipe) })
	// Nothing but the clock says where the next run starts, so a first build that stopped half-way would leave a gap.
	case len(c.Batches) > 1 && (c.Rebuild || !c.Exists && recipe.Cursor.Clock):
		return a.commit(ctx, step{}, func(destination *write.Table) error {
			return destination.Replace(ctx, a.fillInBatches(ctx, destination, recipe, c.Batches, volatile))
		})
	}
	for i, batch := range c.Batches {
		query, err := a.Query(ctx, a.through(recipe, batch))
		if err != nil {
			return err
		}
		err = a.commit(ctx, step{amends: a.IsIncremental, notFirst: i > 0, notLast: i < len(c.Batches)-1}, func(destination *write.Table) error {
			return a.writeQuery(ctx, destination, query, a.changeWithin(recipe, batch, volatile))
		})
		if err != nil {
			if i > 0 {
				a.Warn("the batches before " + recipe.Cursor.Scale.Format(batch.Start) + " are written")
			}
			return err
		}
		a.IsIncremental = true
	}
	return nil
}

// createEmpty makes the table with no rows, whatever the query would make of no input: a row could set the cursor.
func (a *Asset) createEmpty(ctx context.Context, destination *write.Table, recipe *Recipe) error {
	query, err := a.Query(ctx, a.through(recipe, cursor.Window{}))
	if err != nil {
		return err
	}
	return destination.Replace(ctx, a.fill(ctx, "select * from "+engine.Subquery(a.DB.Dialect, query)+" nothing_yet limit 0", true))
}

func (a *Asset) fillInBatches(ctx context.Context, destination *write.Table, recipe *Recipe, batches []cursor.Window, volatile map[string]bool) write.Fill {
	return func(staged project.Relation) (int64, error) {
		aside := destination.Aside(staged)
		for i, batch := range batches {
			query, err := a.Query(ctx, a.through(recipe, batch))
			if err == nil && i == 0 {
				aside.Rows, err = a.fill(ctx, query, true)(staged)
			} else if err == nil {
				err = aside.Apply(ctx, a.fill(ctx, query, false), a.changeWithin(recipe, batch, volatile))
			}
			if err != nil {
				return 0, err
			}
		}
		return aside.Rows, nil
	}
}
