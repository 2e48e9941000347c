package schedule

import "slices"

// Turn is a time at which nothing runs but one task, which does the work of several others at once.
type Turn struct {
	// Task lacks its Run.
	Task Task
	// Members are the tasks whose work it does. Each of them runs afterwards, to pass its outcome on.
	Members []int
}

// Turns gathers the members among some tasks into as few turns as their order allows, and makes the tasks wait for those.
// Whoever takes a turn must keep the order among its members. The turns' tasks must be appended to tasks, in order.
func Turns(tasks []Task, isMember []bool) (turns []Turn) {
	p := &placement{tasks: tasks, isMember: isMember, places: make([]*place, len(tasks))}
	for task := range tasks {
		if turn := p.of(task).turn; isMember[task] {
			turns = append(turns, make([]Turn, max(turn+1-len(turns), 0))...)
			turns[turn].Members = append(turns[turn].Members, task)
		}
	}
	first := len(tasks)
	for task := range tasks {
		if tasks[task].Run == nil {
			continue
		}
		passed := p.of(task).passed
		if passed > 0 {
			tasks[task].After = append(slices.Clip(tasks[task].After), first+passed-1)
		}
		if passed < len(turns) {
			turns[passed].Task.Behind = append(turns[passed].Task.Behind, task)
		}
	}
	for turn := 1; turn < len(turns); turn++ {
		turns[turn].Task.After = []int{first + turn - 1}
	}
	return turns
}

// place is where a task stands among the turns.
type place struct {
	// passed is the number of turns that are over when it runs. turn is the first that a member after it may join.
	passed, turn int
}

type placement struct {
	tasks    []Task
	isMember []bool
	places   []*place
}

func (p *placement) of(task int) *place {
	if p.places[task] != nil {
		return p.places[task]
	}
	own := &place{}
	p.places[task] = own
	for _, earlier := range slices.Concat(p.tasks[task].After, p.tasks[task].Behind) {
		before := p.of(earlier)
		own.passed, own.turn = max(own.passed, before.passed), max(own.turn, before.turn)
	}
	if p.isMember[task] {
		own.passed = own.turn + 1
	} else if p.tasks[task].Run != nil {
		own.turn = own.passed
	}
	return own
}
