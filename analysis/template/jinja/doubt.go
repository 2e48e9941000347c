package jinja

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/text"
)

// Hole is an Unknown that was written as text.HoleWord of its index.
type Hole struct {
	*Unknown
	// Span is the place in the root template that first wrote it.
	Span text.Span
}

// doubts tracks code that may not run, because a condition or a loop around it rests on an Unknown.
// Such code still runs, to find its refs; then whatever it changed becomes Unknown.
type doubts struct {
	// doubt is why the running code may not run.
	doubt *Unknown
	// changes lists what has been changed in doubt.
	changes []change
	holes   []Hole
	holeOf  map[*Unknown]int
}

// change is a whole container, or one attribute of a namespace.
type change struct {
	whole *container
	attrs *Dict
	name  string
}

// Doubt returns why the running code may not run, or nil when it certainly does.
func (s *State) Doubt() *Unknown {
	switch {
	case s.doubt != nil:
		return s.doubt
	case s.mayHaveReturned != nil:
		return s.mayHaveReturned
	case s.loop != nil:
		return s.loop.mayHaveJumped
	}
	return nil
}

// dependOn makes the running operation's result Unknown.
func (s *State) dependOn(unknown *Unknown) Value {
	if s.unsure == nil {
		s.unsure = unknown
	}
	return unknown
}

// UnknownIn returns the Unknown that v is, or that a hole in its text stands for.
func (s *State) UnknownIn(v Value) *Unknown {
	switch v := s.settle(v).(type) {
	case *Unknown:
		return v
	case string:
		return s.holeIn(v)
	}
	return nil
}

func (s *State) holeIn(v string) *Unknown {
	if len(s.holes) > 0 {
		if index, found := text.FindHole(v); found && index < len(s.holes) {
			return s.holes[index].Unknown
		}
	}
	return nil
}

var holeWords = regexp.MustCompile(`(?i)` + strings.Replace(text.HoleWord(0), "0", `\d+`, 1))

// Readable is Str for a message, with "?" in place of holes.
func (s *State) Readable(v Value) string { return holeWords.ReplaceAllString(s.Str(v), "?") }

func onlyHoles(v string) bool { return holeWords.ReplaceAllString(v, "") == "" }

func (s *State) holeWord(unknown *Unknown) string {
	index, found := s.holeOf[unknown]
	if !found {
		if s.holeOf == nil {
			s.holeOf = map[*Unknown]int{}
		}
		s.steps += 8 * keptSteps
		index = len(s.holes)
		s.holeOf[unknown] = index
		s.holes = append(s.holes, Hole{unknown, s.Site().Span})
	}
	return text.HoleWord(index)
}

// settle returns the Unknown that a container has become, or else v.
func (s *State) settle(v Value) Value {
	var c *container
	switch v := v.(type) {
	case *List:
		c = &v.container
	case *Dict:
		c = &v.container
	default:
		return v
	}
	if c.unknown != nil {
		return c.unknown
	}
	return v
}

// mutate announces a change to a container.
func (s *State) mutate(c *container) {
	s.steps += 2 * keptSteps
	if c.changed = true; s.Doubt() != nil {
		s.changes = append(s.changes, change{whole: c})
	}
}

// forget makes Unknown what was changed since the list of changes had that length.
func (s *State) forget(since int, why *Unknown) {
	for _, c := range s.changes[since:] {
		if c.whole != nil {
			c.whole.unknown = why
		} else {
			c.attrs.Set(c.name, why)
		}
	}
	s.changes = s.changes[:since]
}

// perhaps runs code that may not run, and reports whether it ended without raising an error.
func (s *State) perhaps(why *Unknown, run func()) (survived bool) {
	if s.flow != running || s.refuses(why) {
		return true
	}
	outer, changes := s.doubt, len(s.changes)
	s.doubt = why
	run()
	s.doubt = outer
	s.forget(changes, why)
	if s.flow == raising {
		s.flow = running
		return false
	}
	return true
}

// outcome is what one branch did.
type outcome struct {
	survived bool
	text     string
	vars     []Kwarg
	flow     flow
	carried  Value
}

// attempt runs a branch in doubt, and undoes its text, its assignments and its jump.
func (s *State) attempt(why *Unknown, body []Stmt) outcome {
	before, start := slices.Clone(s.scope.vars), s.out.mark()
	s.Spend(len(before) / bulk)
	result := outcome{survived: s.perhaps(why, func() { s.exec(body) })}
	result.text, result.vars, result.flow, result.carried = s.take(start), s.scope.vars, s.flow, s.carried
	s.scope.vars = before
	if s.flow != aborting {
		s.flow = running
	}
	return result
}

// either runs both branches of an if whose condition is unknown, and keeps what they agree on.
func (s *State) either(n *If, why *Unknown) {
	if s.at = n.Cond.Span(); s.refuses(why) {
		return
	}
	a := s.attempt(why, n.Then)
	b := s.attempt(why, n.Else)
	if s.flow == aborting {
		return
	}
	if !a.survived {
		a = b
	} else if !b.survived {
		b = a
	}
	s.at = n.Cond.Span()
	if !a.survived {
		s.print(why, s.at)
		return
	}
	if a.flow == returning && b.flow != returning {
		a, b = b, a
	}
	if b.flow == returning && a.flow != returning {
		b.text, b.vars = a.text, a.vars
	}
	s.mergeVars(a.vars, b.vars, why)
	if strings.TrimSpace(a.text) == strings.TrimSpace(b.text) {
		s.print(a.text, n.span)
	} else {
		s.printApart(why, a.text, b.text)
	}
	if a.flow == b.flow {
		s.flow, s.carried = a.flow, agreed(a.carried, b.carried, why)
		return
	}
	s.mayJump(a, why)
	s.mayJump(b, why)
}

// printApart writes a hole in place of texts, apart from its neighbours if any of them was.
func (s *State) printApart(why *Unknown, texts ...string) {
	written := s.holeWord(why)
	if slices.ContainsFunc(texts, func(t string) bool { return strings.TrimLeft(t, " \t\n,()") != t }) {
		written = " " + written
	}
	if slices.ContainsFunc(texts, func(t string) bool { return strings.TrimRight(t, " \t\n,()") != t }) {
		written += " "
	}
	s.print(written, s.at)
}

func (s *State) mergeVars(a, b []Kwarg, why *Unknown) {
	s.Spend(len(a) * len(b) / (8 * bulk))
	left, right := scope{parent: s.scope.parent, vars: a}, scope{parent: s.scope.parent, vars: b}
	for _, assigned := range slices.Concat(a, b) {
		x, inLeft := left.get(assigned.Name)
		y, inRight := right.get(assigned.Name)
		if inLeft != inRight {
			x, y = why, why
		}
		s.scope.set(assigned.Name, agreed(x, y, why))
	}
}

// agreed is the value that two branches share, or else why.
func agreed(a, b Value, why *Unknown) Value {
	if a == b {
		return a
	}
	return why
}

// mayJump puts the rest of the macro or the loop in doubt.
func (s *State) mayJump(branch outcome, why *Unknown) {
	switch {
	case branch.flow == returning && s.mayHaveReturned == nil:
		s.mayHaveReturned, s.early = why, branch.carried
	case branch.flow == returning:
		s.early = agreed(s.early, branch.carried, why)
	case branch.flow != running && s.loop != nil:
		s.loop.mayHaveJumped = why
	}
}

// search runs a loop that only looks for one name in a list that holds all names: {% for x in list %}{% if x.name == 'a' %}.
// That is "in" spelled out, so the branch is taken. It reports whether the loop has that form.
func (s *State) search(l *loop) bool {
	body := slices.DeleteFunc(slices.Clone(l.node.Body), func(n Stmt) bool {
		return is[*Text](n) && strings.TrimSpace(n.Span().In(s.template.Source)) == ""
	})
	if len(body) != 1 || !is[*If](body[0]) || l.node.Cond != nil || l.node.Recursive {
		return false
	}
	test := body[0].(*If)
	comparison, isBinary := test.Cond.(*Binary)
	if !isBinary || comparison.Op != "==" || test.Else != nil {
		return false
	}
	s.pushScope(s.scope)
	defer s.popScope()
	s.scope.set("loop", l)
	s.assign(l.node.Target, l.unknown)
	left, right := s.eval(comparison.Left), s.eval(comparison.Right)
	if s.UnknownIn(left) == nil {
		left, right = right, left
	}
	if s.UnknownIn(left) != l.unknown || !is[string](right) || s.UnknownIn(right) != nil || !readsName(comparison) {
		return false
	}
	if !l.unknown.HoldsAll() {
		return false
	}
	outer, doubt := s.loop, s.doubt
	s.doubt, s.loop = s.Doubt(), nil
	s.exec(test.Then)
	s.doubt, s.loop = doubt, outer
	return true
}

// readsName tells a search for a name from one for a type, which many items or none may have.
func readsName(e Expr) (found bool) {
	Inspect(e, func(n Node) bool {
		if attr, isAttr := n.(*Attr); isAttr && (attr.Name == "name" || attr.Name == "column") {
			found = true
		}
		return !found
	})
	return found
}

// blur replaces what was written since start with a hole, unless it is blank.
func (s *State) blur(start mark, why *Unknown, at text.Span) {
	if len(bytes.TrimSpace(s.out.text[start.text:])) > 0 {
		s.at = at
		s.printApart(why, s.take(start))
	}
}
