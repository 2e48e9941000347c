package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/snapshot"
	y "runnel/analysis/yamldoc"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

// kind is how the targets of one kind work.
type kind struct {
	phases []spec.Phase
	// plan gives the action for the task's phase. It changes nothing, and what it refuses never runs.
	plan      func(*task) (action, error)
	filesOnly bool
}

func during(plan func(*task) (action, error), phases ...spec.Phase) kind {
	return kind{phases: phases, plan: plan}
}

func onFiles(plan func(*task) (action, error), phases ...spec.Phase) kind {
	return kind{phases, plan, true}
}

var (
	filePhases  = []spec.Phase{spec.Build, spec.Verify, spec.Truncate, spec.Destroy}
	tablePhases = append([]spec.Phase{spec.Create}, filePhases...)
)

// kinds has every kind but template, which is resolved before.
var kinds = map[string]kind{
	"blackhole":    during(planBlackhole, spec.Build),
	"compare":      during(planCompare, spec.Verify),
	"console":      during(planConsole, spec.Build),
	"copy":         during(planCopy, filePhases...),
	"copyFile":     onFiles(planCopyFile, filePhases...),
	"count":        during(planCount, spec.Build),
	"deleteFile":   onFiles(planDeleteFile, spec.Build, spec.Verify),
	"deltaVacuum":  during(planVacuum, spec.Build),
	"document":     onFiles(planDocument, spec.Verify),
	"drop":         during(planDrop, spec.Create, spec.Verify, spec.Destroy),
	"empty":        onFiles(planEmpty, spec.Phases...),
	"file":         during(planFile, tablePhases...),
	"getFile":      onFiles(planCopyFile, filePhases...),
	"hiveDatabase": during(planSchema, spec.Create, spec.Verify, spec.Destroy),
	"jdbcCommand":  during(planCommand, spec.Phases...),
	"local":        during(planLocal, filePhases...),
	"measure":      during(planMeasure, spec.Verify),
	"merge":        during(planMerge, tablePhases...),
	"mergeFiles":   onFiles(planCopyFile, filePhases...),
	"putFile":      onFiles(planCopyFile, filePhases...),
	"relation":     during(planRelation, tablePhases...),
	"sftpUpload":   onFiles(planUpload, spec.Create, spec.Build),
	"stream":       during(planRelation, spec.Create, spec.Build, spec.Truncate, spec.Destroy),
	"truncate":     during(planTruncate, spec.Build, spec.Verify, spec.Truncate),
	"validate":     during(planAssertions, spec.Validate),
	"verify":       during(planAssertions, spec.Verify),
}

func takesPart(step *spec.Step, phase spec.Phase) bool {
	switch {
	case step.Kind == "jdbcCommand":
		return !step.Fields.Get(phase.Word()).Is(y.Null)
	case step.Kind == "relation" && step.Model == nil && step.Fields.Get("mapping") == nil:
		return phase == spec.Create || phase == spec.Verify || phase == spec.Destroy
	}
	return slices.Contains(kinds[step.Kind].phases, phase)
}

// action is a target's part in one phase.
type action struct {
	// check says whether there is work to do. With none, there always is.
	check func() (verdict, error)
	// run must succeed when there is nothing to do, since it may be forced.
	run func() error
	// binding says that neither --force nor a rebuilt input overrules a clean verdict.
	binding bool
}

// verdict is whether a target is dirty, and why or why not.
type verdict struct {
	dirty  bool
	reason string
}

func dirty(format string, args ...any) verdict { return verdict{true, fmt.Sprintf(format, args...)} }
func clean(format string, args ...any) verdict { return verdict{false, fmt.Sprintf(format, args...)} }

// never is the action of a target that has nothing to do in a phase.
func never(format string, args ...any) (action, error) {
	return action{check: func() (verdict, error) { return clean(format, args...), nil }, binding: true}, nil
}

// alreadyDone is like never, but --force and a rebuilt input make the target count as run.
func alreadyDone(format string, args ...any) (action, error) {
	return action{check: func() (verdict, error) { return clean(format, args...), nil }, run: noWork}, nil
}

// expect is the action that fails with the reason of a check that comes out dirty.
func expect(check func() (verdict, error)) action {
	return action{run: func() error {
		found, err := check()
		if err == nil && found.dirty {
			return errors.New(found.reason)
		}
		return err
	}}
}

// opposite is dirty when a check is clean.
func opposite(check func() (verdict, error)) func() (verdict, error) {
	return func() (verdict, error) {
		found, err := check()
		return verdict{!found.dirty, found.reason}, err
	}
}

func planEmpty(*task) (action, error) { return alreadyDone("it does nothing") }

// task is the work of one step in one phase.
type task struct {
	*spec.Step
	ctx       context.Context
	snapshot  *snapshot.Snapshot
	lifecycle *lifecycle
	phase     spec.Phase
	result    *Result
	// warehouse and db are nil for a kind that works on files only.
	warehouse *warehouse
	db        *engine.Session
	// rowsRead is the dataset that the task writes somewhere, and ownTable the key of the table that it writes.
	rowsRead *y.Node
	ownTable string
	// appends says that running again adds the same rows again.
	appends bool
	// tracksInputs says that the task's check goes by its inputs, which are then in surveyed.
	tracksInputs bool
	surveyed     *survey
	// tookEffect says that some of the work is done, so that another try might do it twice.
	tookEffect bool
	// cleanups run when the task ends, the last first.
	cleanups []func()
}

func (l *lifecycle) work(ctx context.Context, index int, result *Result) error {
	step := l.steps[index]
	t := &task{Step: step, ctx: ctx, snapshot: l.snapshot, lifecycle: l, phase: result.Phase, result: result}
	defer func() {
		for _, cleanup := range slices.Backward(t.cleanups) {
			cleanup()
		}
	}()
	if err := t.do(); err != nil && ctx.Err() != nil {
		result.Cancel(context.Cause(ctx))
	} else if err != nil {
		result.Fail(t.failureOf(err))
	}
	l.wrote[index].Store(result.Status == outcome.Success && t.phase == spec.Build)
	return result.Err
}

func (t *task) do() error {
	if t.Problem != nil {
		return t.Problem
	}
	if !kinds[t.Kind].filesOnly {
		session, err := t.lifecycle.warehouse.idle.Take(t.ctx)
		if err != nil {
			return err
		}
		t.warehouse, t.db = t.lifecycle.warehouse, session
		t.cleanups = append(t.cleanups, func() { t.warehouse.idle.GiveBack(session, t.result.Status == outcome.Skipped) })
	}
	act, err := kinds[t.Kind].plan(t)
	if err != nil {
		return err
	}
	found := t.judge(act)
	if t.result.Reason = found.reason; !found.dirty {
		t.result.Status = outcome.Skipped
	}
	if !found.dirty || t.lifecycle.DryRun || t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	if t.tracksInputs {
		t.inputs()
	}
	return act.run()
}

// judge decides whether to run. Only a certain "no" skips.
func (t *task) judge(act action) verdict {
	if act.check == nil {
		return dirty("it always runs")
	}
	if t.lifecycle.Force && !t.Implied && !act.binding {
		return dirty("forced")
	}
	found, err := act.check()
	if err != nil {
		return dirty("its state is not known: %v", err)
	}
	if found.dirty || act.binding {
		return found
	}
	return cmp.Or(t.overruling(), found)
}

// overruling is dirty when the target runs though its own check is clean. Otherwise it is the zero verdict.
func (t *task) overruling() verdict {
	if t.phase != spec.Build {
		return verdict{}
	}
	if marked := t.lifecycle.filter.dirty; marked != nil && marked.MatchString(t.Name) {
		return dirty("it was marked dirty")
	}
	for _, input := range t.Inputs {
		if t.lifecycle.wrote[input].Load() {
			return dirty("%s was rebuilt", t.lifecycle.steps[input].Name)
		}
	}
	return verdict{}
}

func (t *task) warn(warnings ...string) { t.result.Warnings = append(t.result.Warnings, warnings...) }

func (t *task) wroteRows(rows int64) {
	t.result.Rows, t.result.WroteRows, t.tookEffect = rows, true, true
}

// word gives a field that is one of a few words, in lower case.
func (t *task) word(key, fallback string) string {
	written, _ := t.Text(t.Fields.Get(key).String()) // A word that can't be had is refused as unknown.
	if t.Fields.Get(key) == nil {
		written = fallback
	}
	return strings.ToLower(written)
}

// writeMode checks the mode again, since a variable may give it. One that is mistyped must not pass for the default.
func (t *task) writeMode() (string, error) {
	mode := t.word("mode", "overwrite")
	switch {
	case !slices.Contains(spec.Modes, mode):
		return "", fmt.Errorf("there is no mode '%s'; use one of %s", mode, strings.Join(spec.Modes, ", "))
	case spec.LacksKey(mode, t.Fields):
		return "", fmt.Errorf("the mode %s needs a table and its 'mergeKey'", mode)
	}
	return mode, nil
}

// texts fills in a field's list.
func (t *task) texts(list *y.Node) (filled []string, err error) {
	for _, item := range list.Items() {
		text, err := t.Text(cmp.Or(item.Get("name"), item).String())
		if err != nil {
			return nil, err
		}
		filled = append(filled, text)
	}
	return filled, nil
}
