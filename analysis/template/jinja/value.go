package jinja

import (
	"math/big"

	"runnel/analysis/data"
)

// Value is nil (Python's None), bool, int64, *big.Int (only past int64), float64, *Decimal, string, *List, *Dict,
// *Undefined, *Unknown, a Callable or an Object.
type Value = any

// Unknown is a value that can't be had offline. Operations on it give it back, and printing it writes a hole.
type Unknown struct {
	Reason string
	// Failed says that an error, which has its own diagnostic, took the value's place.
	Failed bool
	// HoldsAll is set for a list of names. It says whether the list may be taken to hold a name that is looked for.
	HoldsAll func() bool
}

// Undefined is a name or an attribute that does not exist. It prints as nothing, is false and iterates as empty.
type Undefined struct {
	Name string
	// Owner is the value that lacks the attribute, when IsAttr.
	Owner  Value
	IsAttr bool
	// IsName says that it is a variable that nothing has set, rather than an argument that was left out.
	IsName bool
}

// Object is a value of the host's, such as a relation. It may also be Callable, Iterable, Indexable, Keyed or an Operand.
// It must be comparable with ==, as a pointer is.
type Object interface {
	// TypeName is the name of its Python class.
	TypeName() string
	// Attr returns an attribute or a method, if there is one of that name.
	Attr(s *State, name string) (Value, bool)
}

// Printer is an Object that has a text of its own.
type Printer interface{ Text(s *State) string }

// Iterable is an Object that has items and a length.
type Iterable interface{ Items() []Value }

// Indexable is an Object that answers object[key].
type Indexable interface {
	Item(s *State, key Value) (Value, bool)
}

// Mapping is an Object that can stand for a dict, which it makes only when all of it is needed.
type Mapping interface{ AsDict(s *State) *Dict }

// Container is an Object that is false when it holds nothing.
type Container interface{ Empty(s *State) bool }

// plain is settle, with a Mapping that has no text of its own turned into its dict.
func (s *State) plain(v Value) Value {
	if mapping, isMapping := v.(Mapping); isMapping && !is[Printer](v) {
		v = mapping.AsDict(s)
	}
	return s.settle(v)
}

// Keyed is an Object that equals any other with the same key.
type Keyed interface{ Key() any }

// Operand is an Object that takes part in arithmetic. For "<" it returns a bool.
type Operand interface {
	// Operate computes object op other or, when swapped, other op object.
	Operate(op string, other Value, swapped bool) (Value, bool)
}

// ListKind tells Python's sequences apart.
type ListKind uint8

// The kinds of List.
const (
	KindList ListKind = iota
	KindTuple
	// KindGenerator is what map and select return. It is true even when empty.
	KindGenerator
)

// container is what mutable values share.
type container struct {
	// unknown is set once code that may not run has changed the contents.
	unknown *Unknown
	changed bool
}

// List is a Python list, tuple or generator.
type List struct {
	container
	Kind  ListKind
	Items []Value
}

// NewList makes a list that owns items.
func NewList(items ...Value) *List { return &List{Items: items} }

// NewTuple makes a tuple that owns items.
func NewTuple(items ...Value) *List { return &List{Kind: KindTuple, Items: items} }

// ListOf makes a list from Go values that are Values already.
func ListOf[T any](items []T) *List { return &List{Items: data.ListOf(items)} }

// Namespace is what namespace() returns: the one value whose attributes a template can set.
type Namespace struct{ attrs *Dict }

// TypeName implements Object.
func (*Namespace) TypeName() string { return "Namespace" }

// Attr implements Object.
func (n *Namespace) Attr(_ *State, name string) (Value, bool) { return n.attrs.Field(name) }

// FromData copies a setting into a Value.
func FromData(v any) Value {
	switch v := v.(type) {
	case data.Map:
		dict := &Dict{entries: make([]Entry, 0, len(v))}
		for _, entry := range v {
			dict.Set(entry.Key, FromData(entry.Value))
		}
		return dict
	case []any:
		list := &List{Items: make([]Value, len(v))}
		for i, item := range v {
			list.Items[i] = FromData(item)
		}
		return list
	case data.Unknown:
		return &Unknown{Reason: v.Reason}
	}
	return v
}

// ToData copies a Value into a setting. Objects become their text.
func (s *State) ToData(v Value) any {
	s.steps += bulk
	if !s.descend() {
		return nil
	}
	defer s.ascend()
	switch v := s.plain(v).(type) {
	case nil, bool, int64, float64, string:
		return v
	case *Undefined:
		return nil
	case *Unknown:
		return data.Unknown{Reason: v.Reason}
	case *List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = s.ToData(item)
		}
		return items
	case *Dict:
		if v.isSet {
			return s.ToData(NewList(v.Keys()...))
		}
		entries := make(data.Map, len(v.entries))
		for i, entry := range v.entries {
			entries[i] = data.Entry{Key: s.Str(entry.Key), Value: s.ToData(entry.Value)}
		}
		return entries
	}
	return s.Str(v)
}

// TypeName is the name that Python gives a value's type.
func TypeName(v Value) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case *List:
		return [...]string{"list", "tuple", "generator"}[v.Kind]
	case *Dict:
		if v.isSet {
			return "set"
		}
		return "dict"
	case *Undefined:
		return "Undefined"
	case Object:
		return v.TypeName()
	}
	return "function"
}

// Truth is Python's bool(). A Func that asks it of an Unknown returns Unknown, whatever it computes.
func (s *State) Truth(v Value) bool {
	truth, unknown := s.decide(v)
	s.dependOn(unknown)
	return truth
}

func (s *State) decide(v Value) (bool, *Unknown) {
	switch v := s.settle(v).(type) {
	case nil, *Undefined:
		return false, nil
	case bool:
		return v, nil
	case int64:
		return v != 0, nil
	case float64:
		return v != 0, nil
	case *Decimal:
		return !v.value.IsZero(), nil
	case string:
		if unknown := s.holeIn(v); unknown != nil && onlyHoles(v) {
			return false, unknown
		}
		return v != "", nil
	case *List:
		return len(v.Items) > 0 || v.Kind == KindGenerator, nil
	case *Dict:
		return v.Len() > 0, nil
	case *Unknown:
		return false, v
	case Iterable:
		return len(v.Items()) > 0, nil
	case Container:
		return !v.Empty(s), nil
	}
	return true, nil
}

// Items is what a for loop visits. The caller must not change the result.
func (s *State) Items(v Value) []Value {
	var items []Value
	switch v := s.settle(v).(type) {
	case *List:
		items = v.Items
	case *Dict:
		items = v.Keys()
	case string:
		s.dependOn(s.holeIn(v))
		if !s.Spend(bulk * len(v)) {
			return nil
		}
		for _, r := range v {
			items = append(items, string(r))
		}
	case Iterable:
		items = v.Items()
	case Mapping:
		items = v.AsDict(s).Keys()
	case *Unknown:
		s.dependOn(v)
	case *Undefined:
	default:
		s.Fail("A value of type %s can't be iterated", TypeName(v))
	}
	s.Spend(len(items) / bulk)
	return items
}
