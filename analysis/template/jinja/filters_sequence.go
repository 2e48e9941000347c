package jinja

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func overItems(run func(c *Call, items []Value) Value) *method {
	return anyValue(func(c *Call, v Value) Value { return run(c, c.Items(v)) })
}

func generator(items []Value) *List { return &List{Kind: KindGenerator, Items: items} }

func makeSequenceFilters() methods {
	length := anyValue(func(c *Call, v Value) Value {
		switch v := v.(type) {
		case string:
			return int64(utf8.RuneCountInString(v))
		case *Dict:
			return int64(v.Len())
		case *List:
			return int64(len(v.Items))
		}
		return int64(len(c.Items(v)))
	})
	return methods{
		"length": length, "count": length, "first": endItem(0), "last": endItem(-1), "min": extreme(-1), "max": extreme(1),
		"select": selecting(false, true), "reject": selecting(false, false),
		"selectattr": selecting(true, true), "rejectattr": selecting(true, false),
		"map": anyValue(mapFilter), "unique": overItems(unique), "groupby": overItems(groupBy),
		"batch": overItems(batch), "slice": overItems(sliceInto), "dictsort": anyValue(dictSort),
		"list":   overItems(func(_ *Call, items []Value) Value { return NewList(slices.Clone(items)...) }),
		"random": anyValue(func(*Call, Value) Value { return &Unknown{Reason: "the value is random"} }),
		"items":  anyValue(func(c *Call, v Value) Value { return generator((&Dict{entries: c.entriesOf(v)}).pairs()) }),
		"join": overItems(func(c *Call, items []Value) Value {
			return c.join(c.pluck(items, c.Arg(1, "attribute", nil)), c.Text(0, "d", ""))
		}),
		"sort": overItems(func(c *Call, items []Value) Value {
			return NewList(c.sort(slices.Clone(items), c.Flag(0, "reverse", false), c.sortKey(1, c.Arg(2, "attribute", nil)))...)
		}),
		"sum": overItems(func(c *Call, items []Value) Value {
			total := c.Arg(1, "start", int64(0))
			for _, item := range c.pluck(items, c.Arg(0, "attribute", nil)) {
				total = c.Operate("+", total, item)
			}
			return total
		}),
		"reverse": anyValue(func(c *Call, v Value) Value {
			if written, isString := v.(string); isString {
				return reversed(written)
			}
			items := slices.Clone(c.Items(v))
			slices.Reverse(items)
			return generator(items)
		}),
	}
}

// path follows an attribute given as an argument, such as "config.tags.0".
func (s *State) path(v, attribute Value) Value {
	dotted, isString := attribute.(string)
	if s.Spend(1); !isString {
		return s.Item(v, attribute)
	}
	if !strings.ContainsAny(dotted, ".0123456789") {
		return s.settle(s.Item(v, attribute))
	}
	for part := range strings.SplitSeq(dotted, ".") {
		if part != "" && isDigit(part[0]) {
			v = s.Item(v, int64(atoi(part, 0)))
		} else {
			v = s.Item(v, part)
		}
	}
	return s.settle(v)
}

func (s *State) pluck(items []Value, attribute Value) []Value {
	if attribute == nil {
		return items
	}
	plucked := make([]Value, len(items))
	for i, item := range items {
		plucked[i] = s.path(item, attribute)
	}
	return plucked
}

// sortKey returns the key that filters compare by. The argument at casePosition is case_sensitive.
func (c *Call) sortKey(casePosition int, attribute Value) func(Value) Value {
	sensitive := c.Flag(casePosition, "case_sensitive", false)
	one := func(item, attribute Value) Value {
		if attribute != nil {
			item = c.path(item, attribute)
		}
		if written, isString := item.(string); isString && !sensitive && c.Afford(len(written)) {
			return strings.ToLower(written)
		}
		return item
	}
	return func(item Value) Value {
		several, isString := attribute.(string)
		if !isString || !strings.Contains(several, ",") {
			return one(item, attribute)
		}
		key := NewTuple()
		for part := range strings.SplitSeq(several, ",") {
			key.Items = append(key.Items, one(item, part))
		}
		return key
	}
}

func endItem(position int64) *method {
	return overItems(func(_ *Call, items []Value) Value {
		if item, found := Position(items, position); found {
			return item
		}
		return &Undefined{Name: "an item of an empty list"}
	})
}

func extreme(sign int) *method {
	return overItems(func(c *Call, items []Value) Value {
		if len(items) == 0 {
			return &Undefined{Name: "an item of an empty list"}
		}
		key := c.sortKey(0, c.Arg(1, "attribute", nil))
		return slices.MaxFunc(items, func(a, b Value) int { return sign * c.Compare(key(a), key(b)) })
	})
}

// each applies the filter or test that the argument at position names, with the arguments after it.
func (c *Call) each(position int, isTest bool, v Value) Value {
	inner := c.pushCall()
	defer c.popCall(inner)
	inner.Args, inner.Kwargs = append(inner.Args, c.Args[position+1:]...), append(inner.Kwargs, c.Kwargs...)
	c.Spend(1)
	return c.checked(func() Value { return inner.apply(c.Str(c.Args[position]), isTest, v) })
}

// itemsIfAny is Items for the filters that take any false value as empty.
func (c *Call) itemsIfAny(v Value) []Value {
	if !c.Truth(v) {
		return nil
	}
	return c.Items(v)
}

func selecting(byAttribute, keep bool) *method {
	return anyValue(func(c *Call, v Value) Value {
		kept := generator(nil)
		for _, item := range c.itemsIfAny(v) {
			tested, position := item, 0
			if byAttribute {
				tested, position = c.path(item, c.Need(0, "attribute")), 1
			}
			if position < len(c.Args) {
				tested = c.each(position, true, tested)
			}
			if c.Truth(tested) == keep {
				kept.Items = append(kept.Items, item)
			}
		}
		return kept
	})
}

func mapFilter(c *Call, v Value) Value {
	mapped := slices.Clone(c.itemsIfAny(v))
	for i, item := range mapped {
		if len(c.Args) > 0 {
			mapped[i] = c.each(0, false, item)
			continue
		}
		mapped[i] = c.path(item, c.Need(-1, "attribute"))
		if _, isUndefined := mapped[i].(*Undefined); isUndefined && c.Arg(-1, "default", nil) != nil {
			mapped[i] = c.Arg(-1, "default", nil)
		}
	}
	return generator(mapped)
}

func unique(c *Call, items []Value) Value {
	seen, key := &Dict{}, c.sortKey(0, c.Arg(1, "attribute", nil))
	c.Spend(len(items))
	return generator(slices.DeleteFunc(slices.Clone(items), func(item Value) bool {
		count := seen.Len()
		seen.Set(key(item), nil)
		return seen.Len() == count
	}))
}

// group is an item of groupby's result: a pair whose parts also have names.
type group struct {
	grouper Value
	list    *List
}

func (*group) TypeName() string       { return "tuple" }
func (g *group) Items() []Value       { return []Value{g.grouper, g.list} }
func (g *group) Text(s *State) string { return s.Repr(NewTuple(g.Items()...)) }

func (g *group) Attr(_ *State, name string) (Value, bool) {
	return itemAt(g.Items(), slices.Index([]string{"grouper", "list"}, name))
}

func groupBy(c *Call, items []Value) Value {
	attribute, fold := c.Need(0, "attribute"), c.sortKey(2, nil)
	grouper := func(item Value) Value {
		v := c.path(item, attribute)
		if _, isUndefined := v.(*Undefined); isUndefined {
			return c.Arg(1, "default", v)
		}
		return v
	}
	groups := &List{}
	var last *group
	for _, item := range c.sort(slices.Clone(items), false, func(item Value) Value { return fold(grouper(item)) }) {
		if last == nil || !c.Equal(fold(last.grouper), fold(grouper(item))) {
			last = &group{grouper(item), &List{}}
			groups.Items = append(groups.Items, last)
		}
		last.list.Items = append(last.list.Items, item)
	}
	return groups
}

func batch(c *Call, items []Value) Value {
	size, filler := max(c.Int(0, "linecount", 1), 1), c.Arg(1, "fill_with", nil)
	batches := generator(nil)
	for chunk := range slices.Chunk(slices.Clone(items), size) {
		for filler != nil && len(chunk) < size && c.Spend(1) {
			chunk = append(chunk, filler)
		}
		batches.Items = append(batches.Items, NewList(chunk...))
	}
	return batches
}

func sliceInto(c *Call, items []Value) Value {
	count, filler := max(c.Int(0, "slices", 1), 1), c.Arg(1, "fill_with", nil)
	size, longer := len(items)/count, len(items)%count
	parts := generator(nil)
	for i := 0; i < count && c.Spend(bulk); i++ {
		part := slices.Clone(items[i*size+min(i, longer) : (i+1)*size+min(i+1, longer)])
		if filler != nil && i >= longer {
			part = append(part, filler)
		}
		parts.Items = append(parts.Items, NewList(part...))
	}
	return parts
}

func dictSort(c *Call, v Value) Value {
	position := int64(0)
	if c.Text(1, "by", "key") == "value" {
		position = 1
	}
	return NewList(c.sort((&Dict{entries: c.entriesOf(v)}).pairs(), c.Flag(2, "reverse", false), c.sortKey(0, position))...)
}
