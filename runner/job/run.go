// Package job runs the lifecycles of jobs, on the scheduler and the materializations that builds use.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"runnel/analysis/diag"
	spec "runnel/analysis/jobspec"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/runner"
	"runnel/runner/engine"
	"runnel/runner/history"
	"runnel/runner/metrics"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// Options say what to run and how.
type Options struct {
	Open  engine.Opener
	Phase spec.Phase
	// Job names a job, by default "main", or else a target to run on its own. Target always names a target.
	Job, Target string
	// Arguments are the parameters as the command line gives them.
	Arguments []string

	Force, DryRun, KeepGoing, NoLifecycle bool
	// Select keeps the targets whose whole name matches one of its expressions, and Labels those with every name=value.
	// Dirty has matching targets run in BUILD whatever their state.
	Select, Labels, Dirty []string
	// Threads is one when zero, so that targets which nothing orders run as they are listed.
	Threads int
	// Limits are a build's. A target goes by its model's kind, or else counts as a model. MaxRuntime bounds each lifecycle.
	Limits     map[project.Kind]schedule.Limits
	MaxRuntime time.Duration

	// Ended and Notice, if set, are called one at a time.
	Ended  func(*Result)
	Notice func(message string)
}

func (o *Options) limits() *runner.Options {
	return &runner.Options{Limits: o.Limits, MaxRuntime: o.MaxRuntime}
}

// UsageError is a request that names no job, or that its job can't take.
type UsageError struct{ error }

// execution is one command.
type execution struct {
	Options
	snapshot *snapshot.Snapshot
	job      *spec.Job
	phases   []spec.Phase
	filter   filter
	started  time.Time
	// warehouse is nil when no selected target needs one.
	warehouse *warehouse
	places    *places
	// commandsText is the SQL of all the project's jdbcCommand targets, in lower case.
	commandsText func() string

	mu        sync.Mutex // Guards the fields below, and the calls of Ended and Notice.
	report    Report
	hasFailed bool
}

// Run runs a job's lifecycle once for each value of its ranges. With an error and no report, nothing ran.
func Run(ctx context.Context, s *snapshot.Snapshot, options Options) (*Report, error) {
	if !slices.Contains(spec.Phases, options.Phase) {
		return nil, UsageError{fmt.Errorf("unknown phase '%s'; use one of %s", options.Phase.Word(), strings.Join(spec.PhaseWords(), ", "))}
	}
	e := &execution{Options: options, snapshot: s, phases: options.Phase.Lifecycle(), places: newPlaces(ctx, s)}
	e.commandsText = sync.OnceValue(func() string { return commandsText(s) })
	if options.NoLifecycle {
		e.phases = []spec.Phase{options.Phase}
	}
	if err := e.findJob(); err != nil {
		return nil, err
	}
	runs, err := e.job.Bind(options.Arguments)
	if err == nil {
		e.filter, err = newFilter(options)
	}
	if err != nil {
		return nil, UsageError{err}
	}
	first := e.newLifecycle(runs[0], true, len(runs) == 1)
	if len(options.Select)+len(options.Labels) > 0 && !slices.Contains(first.selected, true) {
		return nil, UsageError{fmt.Errorf("no target of '%s' matches the selection", e.job.Node.Name)}
	}
	if err := first.check(); err != nil {
		return nil, err
	}
	err = e.pass(ctx, func() (err error) {
		for i := 0; i < len(runs) && err == nil && e.goesOn(ctx); i++ {
			err = e.newLifecycle(runs[i], i == 0, i == len(runs)-1).run(ctx)
		}
		return err
	})
	report := e.report
	if err == nil && !e.hasFailed && !e.DryRun && slices.Contains(e.phases, spec.Build) {
		err = e.keepStreaming(ctx, runs[len(runs)-1], &report)
	}
	if err != nil && len(report.Results) == 0 {
		return nil, err
	}
	return &report, err
}

// pass does work with a fresh report, and then lets go of the warehouse and publishes what was measured.
func (e *execution) pass(ctx context.Context, work func() error) error {
	e.report, e.started = Report{Results: []*Result{}, Metrics: []metrics.Metric{}}, time.Now()
	err := errors.Join(work(), context.Cause(ctx), e.warehouse.close(), e.places.close())
	if e.warehouse = nil; e.DryRun || len(e.report.Results) == 0 {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	logged := history.Run{
		Invocation: uuid.NewString(), Command: "job " + e.Phase.Word() + " " + e.job.Node.Name,
		Started: e.started,
	}
	var ended []*outcome.Result
	for _, result := range e.report.Results {
		ended = append(ended, result.built...)
		if result.ResourceType == project.JobTarget {
			ended = append(ended, result.Result)
		}
	}
	if failure := runner.Log(ctx, e.snapshot, logged, ended, e.report.Metrics, e.notice); failure != nil {
		e.notice("warning: " + failure.Error())
	}
	return err
}

func (e *execution) goesOn(ctx context.Context) bool {
	return ctx.Err() == nil && (e.KeepGoing || !e.hasFailed)
}

func (e *execution) notice(message string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.Notice != nil {
		e.Notice(text.Mask(message, e.snapshot.Project.Target.Secrets))
	}
}

func (e *execution) end(result *Result) {
	e.mu.Lock()
	defer e.mu.Unlock()
	secrets := e.snapshot.Project.Target.Secrets
	result.Mask(secrets)
	result.Reason = text.Mask(result.Reason, secrets)
	e.report.Results, e.hasFailed = append(e.report.Results, result), e.hasFailed || result.Status == outcome.Error
	if e.Ended != nil {
		e.Ended(result)
	}
}

func (e *execution) findJob() error {
	s, name := e.snapshot, cmp.Or(e.Target, e.Job, "main")
	if node := spec.Find(s, project.Job, name); node != nil && e.Target == "" {
		e.job = spec.Resolve(s, node)
		return nil
	}
	if node := spec.Find(s, project.JobTarget, name); node != nil {
		e.job = spec.Around(s, node)
		return nil
	}
	for file := range s.AllFiles() {
		if broken := errorsWhere(lint.File(s, file.Path), isSyntax); file.Declared.Section == project.Job && broken != nil {
			return outcome.NothingRun(broken)
		}
	}
	jobs := slices.Sorted(s.Names(project.Job))
	if closest, near := diag.Closest(name, slices.Values(jobs)); near {
		return UsageError{fmt.Errorf("there is no job '%s'. Did you mean '%s'?", name, closest)}
	}
	return UsageError{fmt.Errorf("there is no job '%s'; jobs/*.yml declares %s", name, cmp.Or(strings.Join(jobs, ", "), "none"))}
}

func isSyntax(d diag.Diagnostic) bool {
	return d.Code == diag.YAMLSyntax || d.Code == diag.LimitExceeded
}

func errorsWhere(all []diag.Diagnostic, applies func(diag.Diagnostic) bool) (found []diag.Diagnostic) {
	for _, d := range all {
		if d.Severity == diag.Error && applies(d) {
			found = append(found, d)
		}
	}
	return found
}

// filter is the command's choice among a job's targets.
type filter struct {
	names, dirty *regexp.Regexp
	labels       map[string]string
}

func newFilter(options Options) (f filter, err error) {
	f.labels = map[string]string{}
	for _, label := range options.Labels {
		name, value, isPair := strings.Cut(label, "=")
		if f.labels[name] = value; !isPair {
			return f, fmt.Errorf("a label is written name=value, not '%s'", label)
		}
	}
	if f.dirty, err = spec.Pattern(options.Dirty...); err == nil && len(options.Select) > 0 {
		f.names, err = spec.Pattern(options.Select...)
	}
	return f, err
}

func (f filter) keeps(step *spec.Step) bool {
	return hasLabels(step.Labels, f.labels) && (f.names == nil || f.names.MatchString(step.Name))
}
