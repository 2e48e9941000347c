package jinja

import "slices"

func (s *State) exec(body []Stmt) {
	for _, statement := range body {
		if s.flow != running || !s.Spend(1) {
			return
		}
		s.statement(statement)
		if s.flow == raising && s.InRoot() && s.Doubt() == nil {
			s.recoverAt(statement)
		}
	}
}

// recoverAt goes on after an error, with Unknown for what the statement would have written or set.
func (s *State) recoverAt(statement Stmt) {
	failure := s.carried
	s.flow, s.at = running, statement.Span()
	switch n := statement.(type) {
	case *Set:
		s.assign(n.Target, failure)
	case *Do:
	default:
		s.print(failure, s.at)
	}
}

func (s *State) statement(statement Stmt) {
	switch n := statement.(type) {
	case *Text:
		s.writeText(n.span)
	case *Print:
		s.printResult(s.eval(n.Value), n)
	case *Do:
		s.eval(n.Value)
	case *If:
		switch truth, unknown := s.decide(s.eval(n.Cond)); {
		case s.flow != running:
		case unknown != nil:
			s.either(n, unknown)
		case truth:
			s.exec(n.Then)
		default:
			s.exec(n.Else)
		}
	case *For:
		s.iterate(n, s.eval(n.Iter), 0)
	case *Set:
		s.assign(n.Target, s.eval(n.Value))
	case *Capture:
		s.capture(n)
	case *With:
		s.with(n)
	case *Definition:
		if n.Kind != "snapshot" && n.Kind != "docs" {
			s.scope.set(n.Name.Name, &Macro{s.template, n, s.scope.keep()})
		}
	case *CallBlock:
		if call, isCall := n.Call.(*CallExpr); isCall {
			s.printResult(s.call(call, &Macro{s.template, n.Caller, s.scope.keep()}), n)
		}
	case *Jump:
		if s.loop != nil {
			if s.flow = continuing; n.Break {
				s.flow = breaking
			}
		}
	}
}

func (s *State) printResult(v Value, tag Stmt) {
	if s.flow == running {
		s.at = tag.Span()
		s.print(v, s.at)
	}
}

func (s *State) assign(target Expr, v Value) {
	if s.flow != running {
		return
	}
	switch target := target.(type) {
	case *Name:
		s.steps += len(s.scope.vars) / (16 * bulk)
		s.scope.set(target.Name, v)
	case *Attr:
		s.assignAttr(target, v)
	case *Sequence:
		s.at = target.span
		items, unknown := s.itemsOf(v)
		if unknown == nil && len(items) != len(target.Items) {
			unknown = s.checked(func() Value {
				return s.Fail("Expected %d values to unpack, got %d", len(target.Items), len(items))
			}).(*Unknown)
		}
		for i, part := range target.Items {
			if unknown != nil {
				s.assign(part, unknown)
			} else {
				s.assign(part, s.settle(items[i]))
			}
		}
	}
}

func (s *State) assignAttr(target *Attr, v Value) {
	switch owner := s.eval(target.Value).(type) {
	case *Namespace:
		owner.attrs.Set(target.Name, v)
		if s.Doubt() != nil {
			s.changes = append(s.changes, change{attrs: owner.attrs, name: target.Name})
		}
	case *Unknown:
	default:
		s.at = target.span
		s.checked(func() Value { return s.Fail("Only a namespace() has attributes that can be set") })
	}
}

// checked runs one operation. Its result is Unknown if it depended on one, or failed.
func (s *State) checked(operation func() Value) Value {
	outer := s.unsure
	s.unsure = nil
	result := operation()
	if s.unsure != nil {
		result = s.unsure
	}
	s.unsure = outer
	return s.settle(result)
}

func (s *State) itemsOf(v Value) (items []Value, unknown *Unknown) {
	unknown, _ = s.checked(func() Value { items = s.Items(v); return nil }).(*Unknown)
	return items, unknown
}

func (s *State) scoped(body []Stmt) {
	s.pushScope(s.scope)
	s.exec(body)
	s.popScope()
}

func (s *State) capture(n *Capture) {
	start := s.out.mark()
	s.scoped(n.Body)
	var v Value = s.take(start)
	for _, filter := range n.Filters {
		v = s.filter(filter, v)
	}
	if n.Target == nil {
		s.printResult(v, n)
	} else {
		s.assign(n.Target, v)
	}
}

func (s *State) with(n *With) {
	values := make([]Value, len(n.Bindings))
	for i, binding := range n.Bindings {
		values[i] = s.eval(binding.Value)
	}
	s.pushScope(s.scope)
	for i, binding := range n.Bindings {
		s.assign(binding.Target, values[i])
	}
	s.exec(n.Body)
	s.popScope()
}

// loop is the value of the name "loop".
type loop struct {
	node         *For
	template     *Template
	outer        *scope
	items        []Value
	index, depth int
	lastChanged  Value
	// unknown says why the items are not known.
	unknown *Unknown
	// mayHaveJumped is set after a break or continue in a branch that may not run.
	mayHaveJumped *Unknown
}

func (s *State) iterate(n *For, over Value, depth int) {
	s.at = n.Iter.Span()
	l := &loop{node: n, template: s.template, depth: depth}
	if l.items, l.unknown = s.itemsOf(over); l.unknown != nil {
		l.items = []Value{l.unknown}
	}
	if l.unknown != nil && (s.refuses(l.unknown) || l.unknown.HoldsAll && s.search(l)) {
		return
	}
	if n.Recursive {
		l.outer = s.scope.keep()
	}
	start := s.out.mark()
	if n.Cond != nil && l.unknown == nil {
		s.filterItems(l)
	}
	if l.unknown == nil {
		if s.turns(l); len(l.items) == 0 {
			s.scoped(n.Else)
		}
	} else {
		s.perhaps(l.unknown, func() { s.turns(l) })
		s.settleReturn(l.unknown)
		s.perhaps(l.unknown, func() { s.scoped(n.Else) })
		s.settleReturn(l.unknown)
		l.mayHaveJumped = l.unknown
	}
	if l.mayHaveJumped != nil {
		s.blur(start, l.mayHaveJumped, n.Iter.Span())
	}
}

// settleReturn turns a return made in doubt into one that may have happened.
func (s *State) settleReturn(why *Unknown) {
	if s.flow == returning {
		s.flow = running
		s.mayJump(outcome{flow: returning, carried: s.carried}, why)
	}
}

func (s *State) filterItems(l *loop) {
	s.pushScope(s.scope)
	l.items = slices.DeleteFunc(slices.Clone(l.items), func(item Value) bool {
		s.assign(l.node.Target, s.settle(item))
		truth, unknown := s.decide(s.eval(l.node.Cond))
		if unknown != nil {
			l.unknown = unknown
		}
		return !s.Spend(1) || !truth && unknown == nil
	})
	s.popScope()
}

func (s *State) turns(l *loop) {
	outer, outerDoubt, changes := s.loop, s.doubt, len(s.changes)
	s.doubt = s.Doubt()
	for s.loop = l; l.index < len(l.items) && s.flow == running && s.Spend(1); l.index++ {
		s.pushScope(s.scope)
		s.scope.set("loop", l)
		s.assign(l.node.Target, s.settle(l.items[l.index]))
		s.exec(l.node.Body)
		s.popScope()
		if s.flow == continuing {
			s.flow = running
		}
	}
	s.loop, s.doubt = outer, outerDoubt
	if s.flow == breaking || l.mayHaveJumped != nil && s.flow == raising {
		s.flow = running
	}
	if l.mayHaveJumped != nil {
		s.forget(changes, l.mayHaveJumped)
		s.settleReturn(l.mayHaveJumped)
	}
}

func (*loop) TypeName() string { return "LoopContext" }

func (l *loop) Attr(_ *State, name string) (Value, bool) {
	if l.unknown != nil {
		return l.unknown, true
	}
	left := len(l.items) - l.index
	switch name {
	case "last":
		return left == 1, true
	case "first":
		return l.index == 0, true
	case "index":
		return int64(l.index + 1), true
	case "index0":
		return int64(l.index), true
	case "revindex":
		return int64(left), true
	case "revindex0":
		return int64(left - 1), true
	case "length":
		return int64(len(l.items)), true
	case "depth":
		return int64(l.depth + 1), true
	case "depth0":
		return int64(l.depth), true
	case "previtem":
		return itemAt(l.items, l.index-1)
	case "nextitem":
		return itemAt(l.items, l.index+1)
	case "cycle":
		return NewFunc(func(c *Call) Value { return c.Arg(l.index%max(len(c.Args), 1), "", nil) }), true
	case "changed":
		return NewFunc(func(c *Call) Value {
			previous := l.lastChanged
			l.lastChanged = NewTuple(slices.Clone(c.Args)...)
			return !c.Equal(previous, l.lastChanged)
		}), true
	}
	return nil, false
}

func itemAt(items []Value, index int) (Value, bool) {
	if index < 0 || index >= len(items) {
		return nil, false
	}
	return items[index], true
}

// Call runs a recursive loop again.
func (l *loop) Call(c *Call) Value {
	if !l.node.Recursive {
		return c.Fail("Only a loop marked 'recursive' can be called")
	}
	over := c.Arg(0, "iterable", nil)
	if unknown := c.UnknownIn(over); unknown != nil {
		return unknown
	}
	return c.activate(l.template, l.outer, func() { c.iterate(l.node, over, l.depth+1) })
}
