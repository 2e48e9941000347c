package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"runnel/analysis/diag"
	spec "runnel/analysis/jobspec"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/runner"
	"runnel/runner/metrics"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// lifecycle is the run of a job for one value of its parameters.
type lifecycle struct {
	*execution
	arguments   spec.Arguments
	first, last bool
	// The slices are parallel to steps.
	steps    []*spec.Step
	selected []bool
	// failed steps, and those after them, are left out of later phases.
	failed []bool
	// wrote marks the steps that ran in BUILD, or in a dry run would have.
	wrote []atomic.Bool
}

func (e *execution) newLifecycle(arguments spec.Arguments, first, last bool) *lifecycle {
	l := &lifecycle{execution: e, arguments: arguments, first: first, last: last, steps: e.job.Steps(arguments)}
	l.failed, l.wrote = make([]bool, len(l.steps)), make([]atomic.Bool, len(l.steps))
	l.selected = l.choose(e.filter.keeps)
	return l
}

// choose marks the listed steps that pass a test, and the implied ones that they read.
func (l *lifecycle) choose(passes func(*spec.Step) bool) []bool {
	chosen := make([]bool, len(l.steps))
	var mark func(int)
	mark = func(index int) {
		chosen[index] = true
		for _, input := range l.steps[index].Inputs {
			if l.steps[input].Implied && !chosen[input] {
				mark(input)
			}
		}
	}
	for i, step := range l.steps {
		if !step.Implied && passes(step) {
			mark(i)
		}
	}
	return chosen
}

// check refuses a job that has an error in its own declaration, or in that of a target that is to run.
// Whether SQL is right is left to the engine.
func (l *lifecycle) check() error {
	s := l.snapshot
	used, inFile := slices.Clone(l.job.Lineage), map[string][]diag.Diagnostic{}
	for i, step := range l.steps {
		if listed := spec.Find(s, project.JobTarget, step.Name); l.selected[i] && !step.Implied && listed != nil {
			used = append(used, listed, cmp.Or(step.Target, listed))
		}
	}
	var found []diag.Diagnostic
	for i, step := range l.steps {
		if l.selected[i] {
			found = append(found, step.UnknownKeys...)
		}
	}
	for _, node := range used {
		if _, read := inFile[node.File()]; !read {
			inFile[node.File()] = errorsWhere(lint.File(s, node.File()), func(d diag.Diagnostic) bool { return d.Code != diag.SQLSyntax })
		}
		found = append(found, errorsWhere(inFile[node.File()], func(d diag.Diagnostic) bool {
			return isSyntax(d) || node.Location.Span.Contains(d.Span) || spec.SpecOf(node.Resource).Fields.Location().Span.Contains(d.Span)
		})...)
	}
	if len(found) > 0 {
		return outcome.NothingRun(found)
	}
	for _, cycle := range spec.Cycles(l.steps) {
		return fmt.Errorf("nothing was run, because '%s' is on a cycle of targets that wait for each other", l.steps[cycle[0]].Name)
	}
	return nil
}

func (l *lifecycle) run(ctx context.Context) error {
	ctx, release := l.limits().WithinRunLimit(ctx)
	defer release()
	for _, phase := range l.phases {
		if !l.goesOn(ctx) {
			break
		}
		if err := l.runPhase(ctx, phase); err != nil {
			return cmp.Or(context.Cause(ctx), err) // A driver's error does not say which limit has passed.
		}
	}
	return context.Cause(ctx)
}

// takingPart marks the steps that work in a phase. A model that is only implied is built, and never removed.
func (l *lifecycle) takingPart(phase spec.Phase) []bool {
	var patterns []string
	narrowed := false
	for _, execution := range l.job.Executions {
		if !strings.EqualFold(execution.Get("phase").String(), string(phase)) {
			continue
		}
		narrowed = true
		if !l.isDue(execution.Get("cycle").String()) {
			continue
		}
		if execution.Get("targets") == nil {
			patterns = append(patterns, ".*")
		}
		for _, pattern := range execution.Get("targets").Items() {
			patterns = append(patterns, pattern.Text)
		}
	}
	names, err := spec.Pattern(patterns...)
	chosen := l.choose(func(step *spec.Step) bool {
		return l.filter.keeps(step) && (!narrowed || err == nil && names.MatchString(step.Name))
	})
	for i, step := range l.steps {
		chosen[i] = chosen[i] && takesPart(step, phase) && (!step.Implied || phase == spec.Build)
	}
	return chosen
}

// isDue reports whether an execution with this cycle works in this run of the job.
func (l *lifecycle) isDue(cycle string) bool {
	switch strings.ToLower(cycle) {
	case "never":
		return false
	case "first":
		return l.first
	case "last":
		return l.last
	}
	return true
}

var errFailedBefore = errors.New("failed in an earlier phase")

func (l *lifecycle) runPhase(ctx context.Context, phase spec.Phase) error {
	working := l.takingPart(phase)
	if !slices.Contains(working, true) {
		return nil
	}
	if err := l.connect(ctx, working); err != nil {
		return err
	}
	// at turns the index of a step into that of its task, and back.
	at := func(index int) int {
		if phase.Undoes() {
			return len(l.steps) - 1 - index
		}
		return index
	}
	started, known := time.Now(), len(l.report.Results)
	tasks, results := make([]schedule.Task, len(l.steps)), make([]*Result, len(l.steps))
	for i, step := range l.steps {
		for _, earlier := range step.After {
			if phase.Undoes() {
				tasks[at(earlier)].After = append(tasks[at(earlier)].After, at(i))
			} else {
				tasks[i].After = append(tasks[i].After, earlier)
			}
		}
		if l.failed[i] {
			tasks[at(i)].Run = func(context.Context, int) error { return errFailedBefore }
		} else if working[i] {
			tasks[at(i)].Limits = l.limits().LimitsOf(cmp.Or(step.Model, step.Target).Kind)
			tasks[at(i)].Run = func(ctx context.Context, _ int) error {
				results[i] = l.newResult(step, phase)
				return l.work(ctx, i, results[i])
			}
		}
	}
	schedule.Run(ctx, tasks, schedule.Options{
		Threads: l.threads(), FailFast: !l.KeepGoing,
		OnRetry: func(task int, err error, wait time.Duration) {
			l.places.connectAnew()
			l.notice(runner.RetryNotice(l.steps[at(task)].Name, err, wait))
		},
		OnEnd: func(task int, scheduled schedule.Outcome) {
			if i := at(task); working[i] {
				l.conclude(i, cmp.Or(results[i], l.newResult(l.steps[i], phase)), scheduled, l.steps[at(scheduled.Blocker)])
			}
		},
	})
	l.endHooks(ctx)
	l.measure(phase, l.report.Results[known:], time.Since(started))
	return nil
}

func (l *lifecycle) threads() int {
	if l.warehouse != nil && l.warehouse.DB.OneWriter {
		return 1
	}
	return max(l.Threads, 1)
}

func (l *lifecycle) newResult(step *spec.Step, phase spec.Phase) *Result {
	result := &Result{Result: outcome.NewResult(cmp.Or(step.Target, step.Model)), Kind: step.Kind, Phase: phase}
	result.Name, result.Parameters = step.Name, map[string]string{}
	for name, argument := range l.arguments {
		result.Parameters[name] = argument.String()
	}
	return result
}

func (l *lifecycle) conclude(index int, result *Result, scheduled schedule.Outcome, blocker *spec.Step) {
	step := l.steps[index]
	result.Conclude(scheduled, blocker.Name)
	switch {
	case scheduled.Status == schedule.Cancelled && scheduled.Attempts == 0, scheduled.Status == schedule.Skipped && !l.KeepGoing:
		return // It was not reached.
	case scheduled.Status == schedule.Skipped:
		result.Reason, result.Message = result.Message, ""
	case errors.Is(scheduled.Err, errFailedBefore):
		result = l.newResult(step, result.Phase)
		result.Status, result.Reason = outcome.Skipped, "it "+errFailedBefore.Error()
	case scheduled.Err != nil:
		l.failed[index], result.Status, result.WroteRows = true, outcome.Error, false
	}
	if step.Implied && result.Status == outcome.Skipped {
		return
	}
	labels := metrics.Labels(step.Labels).With(metrics.LabelsOf(l.snapshot, "target", step.Kind, step.Name, result.Phase))
	for i, measured := range result.measured {
		result.measured[i].Labels = labels.With(nil)
		for name, value := range measured.Labels {
			// A column called like one of our labels must still tell its rows apart.
			if _, taken := labels[name]; taken {
				name = "column_" + name
			}
			result.measured[i].Labels[name] = value
		}
	}
	result.measured = append(result.measured, metrics.Runtime(labels, result.Seconds))
	if result.WroteRows {
		result.measured = append(result.measured, metrics.Records(labels, result.Rows))
	}
	l.end(result)
}
