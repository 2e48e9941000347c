package schedule

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

func TestMembersShareATurnUnlessWorkLiesBetween(t *testing.T) {
	work := func(context.Context, int) error { return nil }
	tasks := []Task{{Run: work}, {Run: work, After: []int{0}}, {After: []int{1}}, {Run: work, After: []int{2}}, {Run: work, After: []int{3}}, {Run: work, After: []int{4}}, {Run: work}}
	turns := Turns(tasks, []bool{1: true, 3: true, 5: true, 6: true})
	if len(turns) != 2 || !slices.Equal(turns[0].Members, []int{1, 3, 6}) || !slices.Equal(turns[1].Members, []int{5}) {
		t.Errorf("the turns are %+v", turns)
	}
}

func TestTurnsRunAloneAndInOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		tasks, isMember := make([]Task, 12), make([]bool, 12)
		var alone sync.RWMutex
		done, inputs := make([]bool, len(tasks)), make([][]int, len(tasks))
		do := func(task int) {
			if done[task] = true; slices.ContainsFunc(inputs[task], func(input int) bool { return !done[input] }) {
				t.Errorf("seed %d: task %d came before an input", seed, task)
			}
		}
		for task := range tasks {
			inputs[task], isMember[task] = random.Perm(task)[:min(task, random.IntN(3))], random.IntN(3) == 0
			tasks[task] = Task{After: inputs[task], Run: func(context.Context, int) error {
				if !alone.TryRLock() {
					t.Errorf("seed %d: task %d ran during a turn", seed, task)
					return nil
				}
				defer alone.RUnlock()
				if !isMember[task] {
					do(task)
				}
				return nil
			}}
		}
		for _, turn := range Turns(tasks, isMember) {
			turn.Task.Run = func(context.Context, int) error {
				alone.Lock()
				defer alone.Unlock()
				for _, member := range turn.Members {
					do(member)
				}
				return nil
			}
			tasks = append(tasks, turn.Task)
		}
		if Run(t.Context(), tasks, Options{Threads: 3}); slices.Contains(done, false) {
			t.Errorf("seed %d: not all was done: %v", seed, done)
		}
	}
}
