package jinja

import "slices"

// loop is the value of the name "loop".
type loop struct {
	node         *For
	template     *Template
	outer        *scope
	items        []Value
	index, depth int
	lastChanged  Value
	// growing is the list that is visited, if the body may add to it: templates have no other way to write "while".
	growing *List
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
	if l.unknown != nil && (s.refuses(l.unknown) || l.unknown.HoldsAll != nil && s.search(l)) {
		return
	}
	if n.Cond == nil && l.unknown == nil {
		l.growing, _ = over.(*List)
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
		l.follow(s)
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

// follow takes in the items that a turn has added to the list, unless that turn may not have run.
func (l *loop) follow(s *State) {
	if list := l.growing; list != nil && len(list.Items) > len(l.items) && list.unknown == nil && s.Doubt() == nil {
		l.items = list.Items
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
