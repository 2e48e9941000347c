// Package schedule runs a graph of tasks in parallel, with retries and time limits. It knows nothing of SQL.
package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Task is one unit of work. Among tasks that are ready, the earliest in the list starts first.
type Task struct {
	// After lists the tasks, by index, that must succeed first.
	After []int
	// Behind lists those that must only have ended, in whatever way.
	Behind []int
	// Run does the work; attempts count from 1. A task without it only passes order and failure on.
	Run func(ctx context.Context, attempt int) error
	Limits
}

// Limits bound one task. The zero value is one try that may take any time.
type Limits struct {
	// Attempts counts tries. While a task waits Interval for its next, others have its thread.
	Attempts int
	Interval time.Duration
	// MaxRuntime is counted from the start of the first try.
	MaxRuntime time.Duration
}

// Options apply to a whole run. The callbacks may be nil. They are called one at a time, on Run's own goroutine,
// and only for tasks that have a Run.
type Options struct {
	Threads int
	// FailFast cancels all other work after a failure. Otherwise only the failed task's descendants are skipped.
	FailFast bool

	OnStart func(task, attempt int)
	OnRetry func(task int, err error, wait time.Duration)
	OnEnd   func(task int, outcome Outcome)
}

// Status is how a task ended.
type Status uint8

const (
	// Succeeded tasks returned no error.
	Succeeded Status = iota + 1
	// Failed tasks returned an error on their last try, ran out of time, or wait for a cycle.
	Failed
	// Skipped tasks come after one that failed.
	Skipped
	// Cancelled tasks were stopped, or never started, because the run was.
	Cancelled
)

// Outcome is the end of a task.
type Outcome struct {
	Status Status
	// Err is why the task failed or was cancelled.
	Err error
	// Blocker is the failed task that a skipped one comes after.
	Blocker  int
	Attempts int
	Started  time.Time
	Duration time.Duration
}

var (
	// ErrFailFast is why tasks are cancelled after another's failure.
	ErrFailFast = errors.New("stopped after the first failure")
	// ErrCycle fails tasks that could never start.
	ErrCycle = errors.New("it lies on or after a cycle")
)

// TimeLimitError says that a task, or the whole run, took too long.
type TimeLimitError struct {
	Limit    time.Duration
	WholeRun bool
}

func (e *TimeLimitError) Error() string {
	if e.WholeRun {
		return fmt.Sprintf("the run passed its time limit of %s", e.Limit)
	}
	return fmt.Sprintf("passed its time limit of %s", e.Limit)
}

// Permanent marks an error that another try can't cure.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanent{err}
}

// IsPermanent reports whether Permanent marked an error.
func IsPermanent(err error) bool { return errors.As(err, new(permanent)) }

type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// Run returns when every task has ended, with their outcomes in the order of tasks.
func Run(ctx context.Context, tasks []Task, options Options) []Outcome {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := newScheduler(ctx, cancel, tasks, options)
	s.run()
	return s.outcomes
}
