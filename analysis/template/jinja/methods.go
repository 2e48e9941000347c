package jinja

import (
	"maps"
	"slices"
)

// method is a method of a built-in type, a filter or a test.
type method struct {
	run func(c *Call, receiver Value) Value
	// lenient methods are run even when an argument is Unknown or has a hole.
	lenient bool
}

type methods map[string]*method

// on makes a method of the type T.
func on[T any](run func(c *Call, receiver T) Value) *method {
	return &method{run: func(c *Call, receiver Value) Value { return run(c, receiver.(T)) }}
}

func lenient(m *method) *method {
	m.lenient = true
	return m
}

func (m *method) invoke(c *Call, receiver Value) Value {
	if c.flow != running {
		return skipped
	}
	if m.lenient {
		return m.run(c, receiver)
	}
	if unknown, isUnknown := c.settle(receiver).(*Unknown); isUnknown {
		return unknown
	}
	if unknown := c.unknownArg(); unknown != nil {
		return unknown
	}
	written, isString := receiver.(string)
	if !isString {
		return m.run(c, receiver)
	}
	c.Afford(len(written))
	result := m.run(c, receiver)
	// Only a text that still shows the hole can be trusted.
	if hole := c.holeIn(written); hole != nil && c.UnknownIn(result) == nil {
		return hole
	}
	return result
}

// The tables are filled by init, since their functions refer back to them.
var stringMethods, listMethods, tupleMethods, dictMethods, setMethods, filters, tests methods

func init() {
	stringMethods, tupleMethods, listMethods = makeStringMethods(), makeTupleMethods(), makeListMethods()
	dictMethods, setMethods, filters, tests = makeDictMethods(), makeSetMethods(), makeFilters(), makeTests()
	maps.Copy(listMethods, tupleMethods)
	maps.Copy(filters, makeSequenceFilters())
}

// IsMethod reports whether a string, a list or a dict has a method of that name.
func IsMethod(name string) bool {
	return stringMethods[name] != nil || listMethods[name] != nil || dictMethods[name] != nil
}

func methodOf(receiver Value, name string) *method {
	switch receiver := receiver.(type) {
	case string:
		return stringMethods[name]
	case *List:
		if receiver.Kind == KindTuple {
			return tupleMethods[name]
		}
		return listMethods[name]
	case *Dict:
		if receiver.isSet {
			return setMethods[name]
		}
		return dictMethods[name]
	}
	return nil
}

func (c *container) contents() *container { return c }

// changing makes a method that changes its receiver. If it depends on an Unknown, the receiver becomes Unknown.
func changing[T interface{ contents() *container }](run func(c *Call, receiver T) Value) *method {
	return lenient(on(func(c *Call, receiver T) Value {
		c.mutate(receiver.contents())
		result := run(c, receiver)
		if c.unsure != nil {
			receiver.contents().unknown = c.unsure
			if result == nil {
				c.unsure = nil
			}
		}
		return result
	}))
}

func makeTupleMethods() methods {
	return methods{
		"index": on(func(c *Call, l *List) Value { return int64(c.mustFind(l)) }),
		"count": on(func(c *Call, l *List) Value {
			count := int64(0)
			for _, item := range c.Items(l) {
				if c.Equal(item, c.Need(0, "value")) {
					count++
				}
			}
			return count
		}),
	}
}

func (c *Call) mustFind(l *List) int {
	at := c.indexOf(c.Items(l), c.Need(0, "value"))
	if at < 0 {
		c.Fail("%s is not in the list", c.Repr(c.Arg(0, "", nil)))
	}
	return at
}

func makeListMethods() methods {
	edit := func(edited func(c *Call, items []Value) []Value) *method {
		return changing(func(c *Call, l *List) Value {
			l.Items = edited(c, l.Items)
			return nil
		})
	}
	// without leaves the old items as they are, since a loop may be visiting them.
	without := func(c *Call, items []Value, at int) []Value {
		if at < 0 || !c.Spend(len(items)/bulk) {
			return items
		}
		return slices.Concat(items[:at], items[at+1:])
	}
	return methods{
		"append": edit(func(c *Call, items []Value) []Value { return append(items, c.Need(0, "object")) }),
		"extend": edit(func(c *Call, items []Value) []Value {
			more := c.Items(c.Need(0, "iterable"))
			c.Spend(2 * len(more))
			return append(items, more...)
		}),
		"clear":  edit(func(*Call, []Value) []Value { return nil }),
		"remove": edit(func(c *Call, items []Value) []Value { return without(c, items, c.mustFind(NewList(items...))) }),
		"insert": edit(func(c *Call, items []Value) []Value {
			at, _ := c.bounds(len(items), c.Need(0, "index"), nil, 1)
			c.Spend(len(items) / bulk)
			return slices.Insert(items, at, c.Need(1, "object"))
		}),
		"reverse": edit(func(c *Call, items []Value) []Value {
			c.Spend(len(items) / bulk)
			slices.Reverse(items)
			return items
		}),
		"sort": edit(func(c *Call, items []Value) []Value {
			key := c.Arg(-1, "key", nil)
			return c.sort(items, c.Flag(-1, "reverse", false), func(item Value) Value {
				if key == nil {
					return item
				}
				return c.Invoke(key, []Value{item})
			})
		}),
		"pop": changing(func(c *Call, l *List) Value {
			at := c.Int(0, "index", -1)
			item, found := Position(l.Items, int64(at))
			if !found {
				return c.Fail("The list has no item to pop at %d", at)
			}
			if at == -1 {
				l.Items = l.Items[:len(l.Items)-1]
			} else {
				l.Items = without(c, l.Items, (at+len(l.Items))%len(l.Items))
			}
			return item
		}),
		"copy": on(func(c *Call, l *List) Value { return NewList(slices.Clone(c.Items(l))...) }),
	}
}

// sort orders items in place by their keys, keeping the order of equal ones.
func (s *State) sort(items []Value, reverse bool, key func(Value) Value) []Value {
	if !s.Spend(len(items) * bulk) {
		return items
	}
	keyed := make([]Entry, len(items))
	for i, item := range items {
		keyed[i] = Entry{key(item), item}
	}
	slices.SortStableFunc(keyed, func(a, b Entry) int {
		if reverse {
			a, b = b, a
		}
		return s.Compare(a.Key, b.Key)
	})
	for i := range keyed {
		items[i] = keyed[i].Value
	}
	return items
}

// entriesOf reads a dict, or a list of pairs.
func (s *State) entriesOf(v Value) []Entry {
	if dict, isDict := s.plain(v).(*Dict); isDict {
		s.Spend(dict.Len())
		return dict.entries
	}
	var entries []Entry
	for _, item := range s.Items(v) {
		if pair := s.Items(item); len(pair) == 2 {
			entries = append(entries, Entry{pair[0], pair[1]})
		} else {
			s.Fail("Expected a dict or a list of pairs")
		}
	}
	return entries
}

func update(c *Call, d *Dict) Value {
	if len(c.Args) > 0 {
		for _, entry := range c.entriesOf(c.Args[0]) {
			d.Set(entry.Key, entry.Value)
		}
	}
	for _, kwarg := range c.Kwargs {
		d.Set(kwarg.Name, kwarg.Value)
	}
	return nil
}

// keyAt finds the first argument among a dict's keys.
func (c *Call) keyAt(d *Dict) int {
	key := c.Need(0, "key")
	c.dependOn(c.UnknownIn(key))
	return d.find(key)
}

func dictView(view func(d *Dict) Value) *method {
	return on(func(c *Call, d *Dict) Value {
		c.Spend(d.Len() / bulk)
		return view(d)
	})
}

func clearDict(_ *Call, d *Dict) Value {
	d.entries, d.index = nil, nil
	return nil
}

func makeDictMethods() methods {
	return methods{
		"keys":   dictView(func(d *Dict) Value { return NewList(d.Keys()...) }),
		"values": dictView(func(d *Dict) Value { return NewList(d.project(func(e Entry) Value { return e.Value })...) }),
		"items":  dictView(func(d *Dict) Value { return NewList(d.pairs()...) }),
		"copy":   dictView(func(d *Dict) Value { return d.Clone() }),
		"update": changing(update),
		"clear":  changing(clearDict),
		"get": lenient(on(func(c *Call, d *Dict) Value {
			if v, found := d.valueAt(c.keyAt(d)); found {
				return v
			}
			return c.Arg(1, "default", nil)
		})),
		"setdefault": changing(func(c *Call, d *Dict) Value {
			if v, found := d.valueAt(c.keyAt(d)); found {
				return v
			}
			d.Set(c.Arg(0, "key", nil), c.Arg(1, "default", nil))
			return c.Arg(1, "default", nil)
		}),
		"pop": changing(func(c *Call, d *Dict) Value {
			if at := c.keyAt(d); at >= 0 {
				return d.remove(c.State, at).Value
			} else if len(c.Args) < 2 {
				return c.Fail("The dict has no key %s", c.Repr(c.Arg(0, "key", nil)))
			}
			return c.Args[1]
		}),
		"popitem": changing(func(c *Call, d *Dict) Value {
			if d.Len() == 0 {
				return c.Fail("The dict is empty")
			}
			entry := d.remove(c.State, d.Len()-1)
			return NewTuple(entry.Key, entry.Value)
		}),
		"fromkeys": on(func(c *Call, _ *Dict) Value {
			d := &Dict{}
			for _, key := range c.Items(c.Need(0, "iterable")) {
				d.Set(key, c.Arg(1, "value", nil))
			}
			return d
		}),
	}
}

// filterSet keeps the members of a that are in b, or those that are not.
func (s *State) filterSet(a, b *Dict, inOther bool) *Dict {
	s.Spend(a.Len())
	return NewSet(slices.DeleteFunc(a.Keys(), func(key Value) bool { return b.find(key) >= 0 != inOther }))
}

func makeSetMethods() methods {
	with := func(run func(c *Call, a, b *Dict) Value) *method {
		return on(func(c *Call, d *Dict) Value {
			var others []Value
			for _, arg := range c.Args {
				others = append(others, c.Items(arg)...)
			}
			other := NewSet(others)
			c.Spend(d.Len() + len(others))
			c.dependOn(other.unknown)
			return run(c, d, other)
		})
	}
	discard := changing(func(c *Call, d *Dict) Value {
		if at := c.keyAt(d); at >= 0 {
			d.remove(c.State, at)
		}
		return nil
	})
	return methods{
		"union":        with(func(_ *Call, a, b *Dict) Value { return NewSet(append(a.Keys(), b.Keys()...)) }),
		"intersection": with(func(c *Call, a, b *Dict) Value { return c.filterSet(a, b, true) }),
		"difference":   with(func(c *Call, a, b *Dict) Value { return c.filterSet(a, b, false) }),
		"symmetric_difference": with(func(c *Call, a, b *Dict) Value {
			return NewSet(append(c.filterSet(a, b, false).Keys(), c.filterSet(b, a, false).Keys()...))
		}),
		"issubset":   with(func(c *Call, a, b *Dict) Value { return c.filterSet(a, b, false).Len() == 0 }),
		"issuperset": with(func(c *Call, a, b *Dict) Value { return c.filterSet(b, a, false).Len() == 0 }),
		"isdisjoint": with(func(c *Call, a, b *Dict) Value { return c.filterSet(a, b, true).Len() == 0 }),
		"copy":       dictView(func(d *Dict) Value { return d.Clone() }),
		"clear":      changing(clearDict),
		"discard":    discard,
		"remove":     discard,
		"add": changing(func(c *Call, d *Dict) Value {
			d.Set(c.Need(0, "item"), nil)
			return nil
		}),
		"update": changing(func(c *Call, d *Dict) Value {
			for _, item := range c.Items(c.Need(0, "iterable")) {
				d.Set(item, nil)
			}
			return nil
		}),
		"pop": changing(func(c *Call, d *Dict) Value {
			if d.Len() == 0 {
				return c.Fail("The set is empty")
			}
			return d.remove(c.State, 0).Key
		}),
	}
}
