package schedule

import (
	"container/heap"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// scheduler is the state of one run. Only the goroutine in run touches it; the others send events.
type scheduler struct {
	Options
	ctx    context.Context
	cancel context.CancelCauseFunc

	tasks      []Task
	outcomes   []Outcome
	dependants [][]int
	followers  [][]int
	unmet      []int
	ready      queue
	events     chan event
	// running tasks hold a thread; resting ones wait for their next try.
	running, resting int
}

// event ends a try, or the rest after one.
type event struct {
	task   int
	err    error
	rested bool
}

func newScheduler(ctx context.Context, cancel context.CancelCauseFunc, tasks []Task, options Options) *scheduler {
	s := &scheduler{
		Options: options, ctx: ctx, cancel: cancel, tasks: tasks, events: make(chan event),
		outcomes: make([]Outcome, len(tasks)), dependants: make([][]int, len(tasks)), unmet: make([]int, len(tasks)),
		followers: make([][]int, len(tasks)),
	}
	for i, task := range tasks {
		for _, earlier := range task.After {
			s.dependants[earlier] = append(s.dependants[earlier], i)
		}
		for _, earlier := range task.Behind {
			s.followers[earlier] = append(s.followers[earlier], i)
		}
		if s.unmet[i] = len(task.After) + len(task.Behind); s.unmet[i] == 0 {
			heap.Push(&s.ready, i)
		}
	}
	return s
}

func (s *scheduler) run() {
	for s.startReady(); s.running+s.resting > 0; s.startReady() {
		s.handle(<-s.events)
	}
	for task := range s.tasks {
		switch {
		case s.outcomes[task].Status != 0:
		case s.ctx.Err() != nil:
			s.end(task, Cancelled, context.Cause(s.ctx))
		default:
			s.end(task, Failed, ErrCycle)
		}
	}
}

func (s *scheduler) startReady() {
	for len(s.ready) > 0 && s.running < max(s.Threads, 1) && s.ctx.Err() == nil {
		task := heap.Pop(&s.ready).(int)
		if s.tasks[task].Run == nil {
			s.succeed(task)
			continue
		}
		outcome := &s.outcomes[task]
		if outcome.Attempts++; outcome.Attempts == 1 {
			outcome.Started = time.Now()
		}
		if s.OnStart != nil {
			s.OnStart(task, outcome.Attempts)
		}
		s.running++
		ctx, release := s.contextOf(task)
		attempt := outcome.Attempts
		go func() {
			defer release()
			s.events <- event{task: task, err: try(ctx, s.tasks[task], attempt)}
		}()
	}
}

func (s *scheduler) contextOf(task int) (context.Context, context.CancelFunc) {
	limit := s.tasks[task].MaxRuntime
	if limit == 0 {
		return context.WithCancel(s.ctx)
	}
	return context.WithDeadlineCause(s.ctx, s.outcomes[task].Started.Add(limit), &TimeLimitError{Limit: limit})
}

// try reports why the context ended rather than whatever a driver made of that.
func try(ctx context.Context, task Task, attempt int) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = Permanent(fmt.Errorf("internal error: %v\n%s", panicked, debug.Stack()))
		}
	}()
	if err = task.Run(ctx, attempt); err != nil && ctx.Err() != nil {
		return Permanent(context.Cause(ctx))
	}
	return err
}

func (s *scheduler) handle(e event) {
	if e.rested {
		s.resting--
		heap.Push(&s.ready, e.task)
		return
	}
	s.running--
	switch {
	case e.err == nil:
		s.succeed(e.task)
	case s.ctx.Err() != nil && errors.Is(e.err, context.Cause(s.ctx)):
		s.end(e.task, Cancelled, context.Cause(s.ctx))
	case s.mayRetry(e):
		s.rest(e)
	default:
		s.fail(e.task, e.err)
	}
}

func (s *scheduler) mayRetry(e event) bool {
	limits, outcome := s.tasks[e.task].Limits, s.outcomes[e.task]
	inTime := limits.MaxRuntime == 0 || time.Since(outcome.Started)+limits.Interval < limits.MaxRuntime
	return outcome.Attempts < limits.Attempts && inTime && s.ctx.Err() == nil && !IsPermanent(e.err)
}

func (s *scheduler) rest(e event) {
	wait := s.tasks[e.task].Interval
	if s.OnRetry != nil {
		s.OnRetry(e.task, e.err, wait)
	}
	s.resting++
	go func() {
		select {
		case <-time.After(wait):
		case <-s.ctx.Done():
		}
		s.events <- event{task: e.task, rested: true}
	}()
}

func (s *scheduler) succeed(task int) {
	s.end(task, Succeeded, nil)
	s.release(s.dependants[task])
}

func (s *scheduler) release(waiting []int) {
	for _, task := range waiting {
		if s.unmet[task]--; s.unmet[task] == 0 {
			heap.Push(&s.ready, task)
		}
	}
}

func (s *scheduler) fail(task int, err error) {
	s.end(task, Failed, err)
	for pending := []int{task}; len(pending) > 0; pending = pending[1:] {
		for _, dependant := range s.dependants[pending[0]] {
			if s.outcomes[dependant].Status == 0 {
				s.outcomes[dependant].Blocker = task
				s.end(dependant, Skipped, nil)
				pending = append(pending, dependant)
			}
		}
	}
	if s.FailFast {
		s.cancel(ErrFailFast)
	}
}

func (s *scheduler) end(task int, status Status, err error) {
	outcome := &s.outcomes[task]
	outcome.Status, outcome.Err = status, err
	s.release(s.followers[task])
	if outcome.Attempts > 0 {
		outcome.Duration = time.Since(outcome.Started)
	}
	if s.OnEnd != nil && s.tasks[task].Run != nil {
		s.OnEnd(task, *outcome)
	}
}

// queue is a heap of task indexes.
type queue []int

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(task any)     { *q = append(*q, task.(int)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
