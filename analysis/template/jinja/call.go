package jinja

import (
	"slices"

	"runnel/analysis/text"
)

// Callable is a value that can be called. It must be comparable with ==, as a pointer is.
type Callable interface{ Call(c *Call) Value }

// Call holds a call's arguments. It is reused afterwards, so a callee that keeps Args or Kwargs must copy them.
type Call struct {
	*State
	Args   []Value
	Kwargs []Kwarg
	// Node is the call as it is written, or nil when Go code or a filter makes it.
	Node *CallExpr
}

// Kwarg is a named value.
type Kwarg struct {
	Name  string
	Value Value
}

// Func is a function written in Go.
type Func struct {
	run     func(c *Call) Value
	lenient bool
}

// NewFunc makes a function that is not run when an argument is Unknown: the result is that argument.
func NewFunc(run func(c *Call) Value) *Func { return &Func{run: run} }

// NewLenientFunc makes a function that deals with Unknown arguments itself.
func NewLenientFunc(run func(c *Call) Value) *Func { return &Func{run, true} }

// Call implements Callable.
func (f *Func) Call(c *Call) Value {
	if !f.lenient {
		if unknown := c.unknownArg(); unknown != nil {
			return unknown
		}
	}
	return f.run(c)
}

func (c *Call) unknownArg() *Unknown {
	for _, arg := range c.Args {
		if unknown, isUnknown := arg.(*Unknown); isUnknown {
			return unknown
		}
	}
	for _, kwarg := range c.Kwargs {
		if unknown, isUnknown := kwarg.Value.(*Unknown); isUnknown {
			return unknown
		}
	}
	return nil
}

// Lookup returns the argument at a position or, failing that, of a name. Pass -1 or "" for one that has none.
func (c *Call) Lookup(position int, name string) (Value, bool) {
	if 0 <= position && position < len(c.Args) {
		return c.Args[position], true
	}
	for _, kwarg := range c.Kwargs {
		if kwarg.Name == name {
			return kwarg.Value, true
		}
	}
	return nil, false
}

// Arg is Lookup with a default.
func (c *Call) Arg(position int, name string, fallback Value) Value {
	if v, found := c.Lookup(position, name); found {
		return v
	}
	return fallback
}

// Need is Lookup for an argument that must be given.
func (c *Call) Need(position int, name string) Value {
	if v, found := c.Lookup(position, name); found {
		return v
	}
	return c.Fail("The argument '%s' is missing", name)
}

// Text returns an argument as text, or fallback when it is absent or none.
func (c *Call) Text(position int, name, fallback string) string {
	if v := c.Arg(position, name, nil); v != nil {
		return c.Str(v)
	}
	return fallback
}

// Int returns an argument that must be a whole number, or fallback when it is absent or none.
func (c *Call) Int(position int, name string, fallback int) int {
	return c.intOr(c.Arg(position, name, nil), fallback)
}

func (s *State) intOr(v Value, fallback int) int {
	if n, isInt := asInt(v); isInt {
		// The clamp keeps sums and products of two such numbers from overflowing.
		return int(max(-1<<31, min(n, 1<<31)))
	}
	if unknown := s.UnknownIn(v); unknown != nil {
		s.dependOn(unknown)
	} else if v != nil {
		s.Fail("Expected a whole number, got %s", TypeName(v))
	}
	return fallback
}

// Flag returns the truth of an argument, or fallback when it is absent.
func (c *Call) Flag(position int, name string, fallback bool) bool {
	return c.Truth(c.Arg(position, name, fallback))
}

// KwargDict returns the named arguments in a new dict.
func (c *Call) KwargDict() *Dict {
	dict := &Dict{entries: make([]Entry, 0, len(c.Kwargs))}
	for _, kwarg := range c.Kwargs {
		dict.Set(kwarg.Name, kwarg.Value)
	}
	return dict
}

func (s *State) pushCall() *Call {
	if s.callCount == len(s.calls) {
		s.calls = append(s.calls, &Call{State: s})
	}
	s.callCount++
	return s.calls[s.callCount-1]
}

func (s *State) popCall(c *Call) {
	clear(c.Args)
	clear(c.Kwargs)
	c.Args, c.Kwargs, c.Node = c.Args[:0], c.Kwargs[:0], nil
	s.callCount--
}

// collect evaluates arguments into c. It returns why they are not known, if one that is spread is not.
func (s *State) collect(c *Call, args []Arg) (unknown *Unknown) {
	for i := range args {
		switch v := s.eval(args[i].Value); args[i].Name {
		case "":
			c.Args = append(c.Args, v)
		case "*", "**":
			s.at = args[i].Value.Span()
			if failure, failed := s.checked(func() Value { return c.spread(args[i].Name, v) }).(*Unknown); failed {
				unknown = failure
			}
		default:
			c.Kwargs = append(c.Kwargs, Kwarg{args[i].Name, v})
		}
	}
	return unknown
}

func (c *Call) spread(stars string, v Value) Value {
	if stars == "*" {
		c.Args = append(c.Args, c.Items(v)...)
		return nil
	}
	for _, entry := range c.entriesOf(v) {
		c.Kwargs = append(c.Kwargs, Kwarg{c.Str(entry.Key), entry.Value})
	}
	return nil
}

// call evaluates a call. Methods of built-in types are run without making a value of them.
func (s *State) call(n *CallExpr, caller *Macro) Value {
	var callee, receiver Value
	var bound *method
	if attr, isAttr := n.Func.(*Attr); isAttr {
		receiver = s.eval(attr.Value)
		if is[*Undefined](receiver) {
			callee = &Undefined{Name: attr.Name, Owner: receiver, IsAttr: true}
		} else if bound = methodOf(receiver, attr.Name); bound == nil {
			callee = s.attrAt(attr, receiver)
		}
	} else {
		callee = s.eval(n.Func)
	}
	c := s.pushCall()
	defer s.popCall(c)
	if unknown := s.collect(c, n.Args); unknown != nil {
		return unknown
	}
	if caller != nil {
		c.Kwargs = append(c.Kwargs, Kwarg{"caller", caller})
	}
	c.Node, s.at = n, n.span
	if bound != nil {
		return s.checked(func() Value { return bound.invoke(c, receiver) })
	}
	return s.checked(func() Value { return c.Forward(callee) })
}

// Forward calls callee with the same arguments.
func (c *Call) Forward(callee Value) Value {
	if c.flow != running {
		return skipped
	}
	switch callee := callee.(type) {
	case Callable:
		return callee.Call(c)
	case *Unknown:
		c.refuses(callee)
		return callee
	case *Undefined:
		return c.host.Missing(c, callee)
	}
	return c.Fail("A value of type %s can't be called", TypeName(callee))
}

// Invoke calls a value from Go.
func (s *State) Invoke(callee Value, args []Value, kwargs ...Kwarg) Value {
	c := s.pushCall()
	defer s.popCall(c)
	c.Args, c.Kwargs = append(c.Args, args...), append(c.Kwargs, kwargs...)
	return s.checked(func() Value { return c.Forward(callee) })
}

// Macro is a Definition that can be called.
type Macro struct {
	Template   *Template
	Definition *Definition
	closure    *scope
}

// ParseMacro parses the definition that Scan found at span. It is never nil, even if the text there is broken.
func ParseMacro(file, source string, span text.Span) *Macro {
	t := ParseSpan(file, source, span)
	for _, statement := range t.Body {
		if definition, isDefinition := statement.(*Definition); isDefinition {
			return &Macro{Template: t, Definition: definition}
		}
	}
	return &Macro{Template: t, Definition: &Definition{Name: &Name{}, broken: true}}
}

func (m *Macro) name() string {
	if m.Definition.Name == nil {
		return "caller"
	}
	return m.Definition.Name.Name
}

// Call implements Callable.
func (m *Macro) Call(c *Call) Value {
	if m.Definition.broken {
		broken := &Unknown{Reason: "the macro '" + m.name() + "' has a syntax error", Failed: true}
		c.refuses(broken)
		return broken
	}
	if failure := m.checkArguments(c); failure != nil {
		return failure
	}
	if result, isKnown := m.remembered(c); isKnown {
		return result
	}
	isCaller := m.Definition.Name == nil
	returned := false
	result := c.activate(m.Template, m.closure, func() {
		m.bind(c)
		c.exec(m.Definition.Body)
		returned = c.flow == returning
	})
	if isCaller && returned {
		// A return in a call block's body leaves the macro that called it too.
		return c.Return(result)
	}
	return result
}

func (m *Macro) paramIndex(name string) int {
	return slices.IndexFunc(m.Definition.Params, func(p Param) bool { return p.Name.Name == name })
}

func (m *Macro) checkArguments(c *Call) Value {
	def := m.Definition
	if len(c.Args) > len(def.Params) && !def.usesVarargs {
		return c.Fail("The macro '%s' takes at most %d arguments, but got %d", m.name(), len(def.Params), len(c.Args))
	}
	if def.usesKwargs {
		return nil
	}
	for _, kwarg := range c.Kwargs {
		switch index := m.paramIndex(kwarg.Name); {
		case index < 0 && kwarg.Name != "caller":
			return c.Fail("The macro '%s' has no parameter '%s'", m.name(), kwarg.Name)
		case index >= 0 && index < len(c.Args):
			return c.Fail("The macro '%s' got two values for '%s'", m.name(), kwarg.Name)
		}
	}
	return nil
}

func (m *Macro) bind(c *Call) {
	def, local := m.Definition, c.scope
	for i, param := range def.Params {
		v, given := c.Lookup(i, param.Name.Name)
		if !given && param.Default != nil {
			v = c.eval(param.Default)
		} else if !given {
			v = &Undefined{Name: param.Name.Name}
		}
		local.vars = append(local.vars, Kwarg{param.Name.Name, v})
	}
	if caller, given := c.Lookup(-1, "caller"); given {
		local.set("caller", caller)
	}
	if def.usesVarargs && m.paramIndex("varargs") < 0 {
		local.set("varargs", NewTuple(slices.Clone(c.Args[min(len(def.Params), len(c.Args)):])...))
	}
	if def.usesKwargs && m.paramIndex("kwargs") < 0 {
		extra := &Dict{}
		for _, kwarg := range c.Kwargs {
			if m.paramIndex(kwarg.Name) < len(c.Args) && kwarg.Name != "caller" {
				extra.Set(kwarg.Name, kwarg.Value)
			}
		}
		local.set("kwargs", extra)
	}
}

// activate runs body in a new frame, and returns what it returned or else what it wrote.
func (s *State) activate(t *Template, closure *scope, body func()) Value {
	if s.flow != running || !s.descend() {
		return skipped
	}
	outer, site, lastUser, doubt, unsure := s.frame, s.site, s.lastUser, s.doubt, s.unsure
	s.site, s.lastUser, s.doubt, s.unsure = s.Site().Span, s.Here(), s.Doubt(), nil
	s.frame = frame{template: t}
	s.pushScope(closure)
	start, changes := s.out.mark(), len(s.changes)
	body()
	result := s.result(start)
	if s.mayHaveReturned != nil {
		s.forget(changes, s.mayHaveReturned)
	}
	s.popScope()
	s.frame, s.site, s.lastUser, s.doubt, s.unsure = outer, site, lastUser, doubt, unsure
	s.ascend()
	return result
}

func (s *State) result(start mark) Value {
	result := s.carried
	if s.flow == running {
		result = s.take(start)
	}
	s.out.reset(start)
	switch {
	case s.flow == aborting:
	case s.flow == raising && s.mayHaveReturned != nil:
		// The only way not to fail was the early return.
		s.flow, result = running, s.early
	case s.flow == raising:
		if s.depth == 1 {
			s.flow = running
		}
	case s.mayHaveReturned != nil:
		s.flow, result = running, agreed(s.early, result, s.mayHaveReturned)
	default:
		s.flow = running
	}
	return result
}

// Accepts reports whether a call may have a named argument.
func (m *Macro) Accepts(name string) bool { return m.Definition.usesKwargs || m.paramIndex(name) >= 0 }
