package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	spec "runnel/analysis/jobspec"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

// interval is the time between the runs of a stream, or zero for any step that runs once.
func interval(step *spec.Step) (time.Duration, error) {
	trigger, err := step.Text(step.Fields.Get("trigger").String())
	if err != nil || trigger == "" || strings.EqualFold(trigger, "once") {
		return 0, err
	}
	return spec.ParseDuration(trigger)
}

// keepStreaming runs the streams that have an interval again and again, until the context ends or one fails.
// Between runs it holds neither the database nor its lock. Only failures join the report, which must not grow for ever.
func (e *execution) keepStreaming(ctx context.Context, arguments spec.Arguments, report *Report) error {
	l, due, every := e.newLifecycle(arguments, true, true), map[string]time.Time{}, map[string]time.Duration{}
	for i, works := range l.takingPart(spec.Build) {
		if step := l.steps[i]; works && step.Kind == "stream" {
			if wait, _ := interval(step); wait > 0 {
				due[step.Name], every[step.Name] = time.Now().Add(wait), wait
				e.notice(fmt.Sprintf("%s runs every %s until it is stopped", step.Name, wait))
			}
		}
	}
	e.Force, e.filter.labels, e.filter.dirty = false, nil, nil
	for len(due) > 0 && !e.hasFailed {
		name := slices.MinFunc(slices.Sorted(maps.Keys(due)), func(a, b string) int { return due[a].Compare(due[b]) })
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Until(due[name])):
		}
		due[name], e.filter.names = time.Now().Add(every[name]), regexp.MustCompile("^"+regexp.QuoteMeta(name)+"$")
		err := e.pass(ctx, func() error {
			ctx, release := e.limits().WithinRunLimit(ctx)
			defer release()
			return e.newLifecycle(arguments, true, true).runPhase(ctx, spec.Build)
		})
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, engine.ErrBusy):
			e.notice(fmt.Sprintf("%s skips a run: %v", name, err))
		case err != nil:
			return err
		}
		report.Results = append(report.Results, slices.DeleteFunc(e.report.Results, func(r *Result) bool { return r.Status != outcome.Error })...)
	}
	return nil
}
