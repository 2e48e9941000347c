package jinja

import "strings"

func (s *State) eval(e Expr) Value {
	switch n := e.(type) {
	case *Literal:
		return n.Value
	case *Name:
		return s.settle(s.lookup(n.Name))
	case *CallExpr:
		return s.call(n, nil)
	case *Attr:
		return s.attrAt(n, s.eval(n.Value))
	case *Index:
		owner, key := s.eval(n.Value), s.eval(n.Key)
		s.at = n.span
		return s.checked(func() Value { return s.Item(owner, key) })
	case *Slice:
		owner, low, high, step := s.eval(n.Value), s.optional(n.Low), s.optional(n.High), s.optional(n.Step)
		s.at = n.span
		return s.checked(func() Value { return s.Slice(owner, low, high, step) })
	case *Filter:
		return s.filter(n, s.eval(n.Value))
	case *Binary:
		return s.binary(n)
	case *Unary:
		v := s.eval(n.Value)
		s.at = n.span
		return s.checked(func() Value { return s.unary(n.Op, v) })
	case *Conditional:
		return s.conditional(n)
	case *Sequence:
		return s.sequence(n)
	case *DictExpr:
		dict := &Dict{entries: make([]Entry, 0, len(n.Keys))}
		for i, key := range n.Keys {
			dict.Set(s.eval(key), s.eval(n.Values[i]))
		}
		s.Spend(keptSteps + 4*len(n.Keys))
		return s.settle(dict)
	case *repeated:
		s.Spend(n.span.Len())
		if s.flow == running {
			return s.eval(n.operand)
		}
	case nil:
		return &Undefined{Name: "else"}
	}
	return &Unknown{Reason: "the template has a syntax error", Failed: true}
}

func (s *State) optional(e Expr) Value {
	if e == nil {
		return nil
	}
	return s.eval(e)
}

func (s *State) sequence(n *Sequence) Value {
	list := &List{Items: make([]Value, len(n.Items))}
	if n.Tuple {
		list.Kind = KindTuple
	}
	for i, item := range n.Items {
		list.Items[i] = s.eval(item)
	}
	s.Spend(keptSteps + 2*len(n.Items))
	return list
}

func (s *State) attrAt(n *Attr, owner Value) Value {
	s.at = n.span
	return s.checked(func() Value { return s.Attr(owner, n.Name) })
}

func (s *State) conditional(n *Conditional) Value {
	truth, unknown := s.decide(s.eval(n.Cond))
	if unknown != nil {
		return agreed(s.evalPerhaps(n.Then, unknown), s.evalPerhaps(n.Else, unknown), unknown)
	}
	if truth {
		return s.eval(n.Then)
	}
	return s.eval(n.Else)
}

func (s *State) evalPerhaps(e Expr, why *Unknown) Value {
	if s.flow != running {
		return why
	}
	var v Value
	s.perhaps(why, func() { v = s.eval(e) })
	s.settleReturn(why)
	return v
}

func (s *State) binary(n *Binary) Value {
	left := s.eval(n.Left)
	if n.Op != "and" && n.Op != "or" {
		right := s.eval(n.Right)
		s.at = n.span
		return s.checked(func() Value { return s.Operate(n.Op, left, right) })
	}
	decisive := n.Op == "or"
	switch truth, unknown := s.decide(left); {
	case unknown != nil:
		if right := s.evalPerhaps(n.Right, unknown); right == decisive {
			return right
		}
		return unknown
	case truth == decisive:
		return left
	}
	return s.eval(n.Right)
}

func (s *State) filter(n *Filter, v Value) Value {
	c := s.pushCall()
	defer s.popCall(c)
	if unknown := s.collect(c, n.Args); unknown != nil {
		return unknown
	}
	s.at = n.NameSpan
	return s.checked(func() Value { return c.apply(n.Name, n.IsTest, v) })
}

// Attr is owner.name: an attribute or, failing that, an item.
func (s *State) Attr(owner Value, name string) Value {
	if v, found := s.attribute(owner, name); found {
		return v
	}
	if dict, isDict := owner.(*Dict); isDict {
		if v, found := dict.Field(name); found {
			return v
		}
	} else if v, found := s.element(owner, name); found {
		return v
	}
	return &Undefined{Name: name, Owner: owner, IsAttr: true}
}

// Item is owner[key]: an item or, failing that, an attribute.
func (s *State) Item(owner, key Value) Value {
	owner = s.settle(owner)
	if v, found := s.element(owner, key); found {
		return v
	}
	if unknown := s.UnknownIn(key); unknown != nil {
		return unknown
	}
	name := s.Str(key)
	if v, found := s.attribute(owner, name); found {
		return v
	}
	return &Undefined{Name: name, Owner: owner, IsAttr: true}
}

func (s *State) attribute(owner Value, name string) (Value, bool) {
	switch owner := owner.(type) {
	case Object:
		return owner.Attr(s, name)
	case *Unknown:
		return owner, true
	case *Undefined:
		return s.undefined(owner), true
	case *Func:
		return &Unknown{Reason: "the attribute '" + name + "' of one of dbt's functions is not supported"}, true
	}
	if bound := methodOf(owner, name); bound != nil {
		return NewLenientFunc(func(c *Call) Value { return bound.invoke(c, owner) }), true
	}
	return nil, false
}

func (s *State) element(owner, key Value) (Value, bool) {
	switch owner := owner.(type) {
	case *Dict:
		if !owner.isSet {
			return owner.Get(key)
		}
	case Indexable:
		return owner.Item(s, key)
	case *List:
		return Position(owner.Items, key)
	case string, Iterable:
		if _, isInt := asInt(key); isInt {
			return Position(s.Items(owner), key)
		}
	}
	return nil, false
}

// Position returns the item at a Python index, which counts from the end when negative.
func Position(items []Value, key Value) (Value, bool) {
	index, isInt := asInt(key)
	if !isInt {
		return nil, false
	}
	if index < 0 {
		index += int64(len(items))
	}
	return itemAt(items, int(index))
}

// Describe says what is undefined, as a sentence.
func (u *Undefined) Describe() string {
	switch owner, ownerIsUndefined := u.Owner.(*Undefined); {
	case ownerIsUndefined:
		return owner.Describe()
	case !u.IsAttr:
		return "'" + u.Name + "' is undefined"
	case u.Owner == nil:
		return "None has no attribute '" + u.Name + "'"
	}
	return "This " + TypeName(u.Owner) + " has no '" + u.Name + "'"
}

func (s *State) undefined(u *Undefined) Value { return s.Fail("%s", u.Describe()) }

// Slice is owner[low:high:step], with nil for a bound that is left out.
func (s *State) Slice(owner, low, high, step Value) Value {
	stride := s.intOr(step, 1)
	if undefined, isUndefined := owner.(*Undefined); isUndefined {
		return s.undefined(undefined)
	}
	if stride == 0 {
		return s.Fail("A slice's step can't be zero")
	}
	whole, isString := owner.(string)
	if isString && stride == 1 && s.Afford(len(whole)) && isASCII(whole) {
		s.dependOn(s.holeIn(whole))
		from, to := s.bounds(len(whole), low, high, 1)
		return whole[from:max(from, to)]
	}
	items := s.Items(owner)
	result := &List{}
	for at, to := s.bounds(len(items), low, high, stride); (to-at)*stride > 0; at += stride {
		result.Items = append(result.Items, items[at])
	}
	if list, isList := owner.(*List); isList {
		result.Kind = list.Kind
	} else if isString {
		return s.join(result.Items, "")
	}
	return result
}

func (s *State) bounds(length int, low, high Value, stride int) (from, to int) {
	first, last := 0, length
	if stride < 0 {
		first, last = length-1, -1
	}
	bound := func(v Value, fallback int) int {
		if v == nil {
			return fallback
		}
		at := s.intOr(v, 0)
		if at < 0 {
			at += length
		}
		return max(min(first, last), min(at, max(first, last)))
	}
	return bound(low, first), bound(high, last)
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > 0x7f }) }

func (s *State) join(items []Value, separator string) string {
	parts, size := make([]string, len(items)), 0
	for i, item := range items {
		parts[i] = s.Str(item)
		if size += len(parts[i]) + len(separator); size > MaxOutput {
			break
		}
	}
	if !s.Afford(size) {
		return ""
	}
	return strings.Join(parts, separator)
}
