package jinja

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
		s.printResult(s.watchBlank(s.eval(n.Value)), n)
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
