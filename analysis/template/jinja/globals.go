package jinja

import (
	"maps"
	"slices"
)

// globals are Jinja's own functions, and dbt's return.
var globals map[string]Value

func init() {
	dict := func(c *Call) *Dict {
		d := &Dict{}
		update(c, d)
		return d
	}
	globals = map[string]Value{
		"range":     NewFunc(rangeFunc),
		"dict":      NewLenientFunc(func(c *Call) Value { return dict(c) }),
		"namespace": NewLenientFunc(func(c *Call) Value { return &Namespace{dict(c)} }),
		"return":    NewLenientFunc(func(c *Call) Value { return c.Return(c.Need(0, "data")) }),
		"cycler":    NewFunc(func(c *Call) Value { return &cycler{items: slices.Clone(c.Args)} }),
		"joiner":    NewFunc(joiner),
		"lipsum":    &Unknown{Reason: "the text is random"},
	}
}

// GlobalNames lists the names that every template has, in order.
func GlobalNames() []string { return slices.Sorted(maps.Keys(globals)) }

func rangeFunc(c *Call) Value {
	whole := func(position int, fallback int64) int64 {
		if n, isInt := asInt(c.Arg(position, "", fallback)); isInt {
			return n
		}
		c.dependOn(c.UnknownIn(c.Args[position]))
		c.Fail("range() needs whole numbers, not %s", TypeName(c.Args[position]))
		return 1
	}
	from, to, step := whole(0, 0), whole(1, 0), whole(2, 1)
	if len(c.Args) == 1 {
		from, to = 0, from
	}
	if step == 0 {
		return c.Fail("The step of range() can't be zero")
	}
	numbers := &List{}
	for n := from; step > 0 && n < to || step < 0 && n > to; n += step {
		if len(numbers.Items) == MaxRange {
			c.Exceed("A range has more than %d numbers", MaxRange)
			break
		}
		numbers.Items = append(numbers.Items, n)
	}
	c.Spend(len(numbers.Items))
	return numbers
}

func joiner(c *Call) Value {
	separator := c.Text(0, "sep", ", ")
	calls := &List{}
	return NewFunc(func(c *Call) Value {
		if unknown, isUnknown := c.settle(calls).(*Unknown); isUnknown {
			return unknown
		}
		if len(calls.Items) > 0 {
			return separator
		}
		c.mutate(&calls.container)
		calls.Items = []Value{nil}
		return ""
	})
}

type cycler struct {
	items    []Value
	position int
}

func (*cycler) TypeName() string { return "Cycler" }

func (y *cycler) Attr(_ *State, name string) (Value, bool) {
	switch name {
	case "current":
		return itemAt(y.items, y.position)
	case "next":
		return NewFunc(func(*Call) Value {
			current, _ := itemAt(y.items, y.position)
			y.position = (y.position + 1) % max(len(y.items), 1)
			return current
		}), true
	case "reset":
		return NewFunc(func(*Call) Value {
			y.position = 0
			return nil
		}), true
	}
	return nil, false
}
