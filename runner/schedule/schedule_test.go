package schedule

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var errBroken = errors.New("broken")

// work takes some minutes of the fake clock, and fails its first tries.
func work(minutes, failures int, after ...int) Task {
	return Task{After: after, Run: func(ctx context.Context, attempt int) error {
		select {
		case <-time.After(time.Duration(minutes) * time.Minute):
		case <-ctx.Done():
			return ctx.Err()
		}
		if attempt <= failures {
			return errBroken
		}
		return nil
	}}
}

func (t Task) with(limits Limits) Task {
	t.Limits = limits
	return t
}

func TestRun(t *testing.T) {
	thrice := Limits{Attempts: 3, Interval: 10 * time.Minute}
	for name, c := range map[string]struct {
		tasks   []Task
		options Options
		// want has task:status/attempts@minute, in the order of ending.
		want string
	}{
		"threads bound the work": {[]Task{work(1, 0), work(3, 0), work(1, 0)}, Options{Threads: 2}, "0:ok/1@1 2:ok/1@2 1:ok/1@3"},
		"order passes through a task without work": {
			[]Task{work(1, 0, 1), {After: []int{2}}, work(5, 0)}, Options{Threads: 4}, "2:ok/1@5 0:ok/1@6"},
		"a failure skips descendants only": {
			[]Task{work(1, 1), {After: []int{0}}, work(1, 0, 1), work(1, 0)}, Options{}, "0:failed/1@1 2:skipped/0@1 3:ok/1@2"},
		"fail-fast cancels running and waiting work": {
			[]Task{work(1, 1), work(9, 0), work(1, 0), work(1, 0, 0)}, Options{Threads: 2, FailFast: true},
			"0:failed/1@1 3:skipped/0@1 1:cancelled/1@1 2:cancelled/0@1"},
		"a task behind a failure still runs": {
			[]Task{{Behind: []int{1}}, work(2, 1), work(1, 0, 0)}, Options{Threads: 2}, "1:failed/1@2 2:ok/1@3"},
		"a resting task frees its thread": {[]Task{work(1, 2).with(thrice), work(2, 0)}, Options{}, "1:ok/1@3 0:ok/3@23"},
		"tries run out":                   {[]Task{work(1, 9).with(thrice)}, Options{}, "0:failed/3@23"},
		"fail-fast ends a rest": {
			[]Task{work(1, 9).with(thrice), work(2, 1)}, Options{FailFast: true}, "1:failed/1@3 0:cancelled/1@3"},
		"a permanent error is not retried": {
			[]Task{{Run: func(context.Context, int) error { return Permanent(errBroken) }, Limits: thrice}}, Options{}, "0:failed/1@0"},
		"a panic fails one task": {
			[]Task{{Run: func(context.Context, int) error { panic("no") }}, work(1, 0)}, Options{}, "0:failed/1@0 1:ok/1@1"},
		"a task's limit covers all its tries": {
			[]Task{work(40, 1).with(Limits{Attempts: 3, Interval: time.Minute, MaxRuntime: time.Hour}), work(70, 0)},
			Options{Threads: 2}, "0:failed/2@60 1:ok/1@70"},
		"a cycle fails": {[]Task{work(1, 0, 1), work(1, 0, 0), work(1, 0)}, Options{}, "2:ok/1@1 0:failed/0@1 1:failed/0@1"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if got := ends(t.Context(), c.tasks, c.options); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			})
		})
	}
}

func TestTheEndOfTheContextCancelsTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if got, want := ends(ctx, []Task{work(50, 0), work(50, 0), work(1, 0)}, Options{}), "0:ok/1@50 1:cancelled/1@60 2:cancelled/0@60"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

// ends runs tasks, and lists how each ended, after how many tries and at which minute.
func ends(ctx context.Context, tasks []Task, options Options) string {
	var all []string
	start, names := time.Now(), [...]string{Succeeded: "ok", Failed: "failed", Skipped: "skipped", Cancelled: "cancelled"}
	options.OnEnd = func(task int, o Outcome) {
		all = append(all, fmt.Sprintf("%d:%s/%d@%.0f", task, names[o.Status], o.Attempts, time.Since(start).Minutes()))
	}
	Run(ctx, tasks, options)
	return strings.Join(all, " ")
}

func TestRandomGraphs(t *testing.T) {
	for seed := range uint64(100) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			threads, tasks := 1+random.IntN(4), make([]Task, 30)
			var running atomic.Int32
			for i := range tasks {
				inner := work(1+random.IntN(5), random.IntN(12)/11)
				tasks[i].After = random.Perm(i)[:min(i, random.IntN(3))]
				tasks[i].Run = func(ctx context.Context, attempt int) error {
					defer running.Add(-1)
					if int(running.Add(1)) > threads {
						t.Errorf("seed %d: more than %d tasks at once", seed, threads)
					}
					return inner.Run(ctx, attempt)
				}
			}
			outcomes := Run(t.Context(), tasks, Options{Threads: threads})
			for i, outcome := range outcomes {
				blocked := slices.ContainsFunc(tasks[i].After, func(p int) bool { return outcomes[p].Status != Succeeded })
				early := slices.ContainsFunc(tasks[i].After, func(p int) bool {
					return outcome.Started.Before(outcomes[p].Started.Add(outcomes[p].Duration))
				})
				if blocked != (outcome.Status == Skipped) || !blocked && early {
					t.Errorf("seed %d: task %d ended as %+v", seed, i, outcome)
				}
			}
		})
	}
}
