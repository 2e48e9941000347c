package jinja

import (
	"fmt"
	"math/big"
	"slices"
)

// Dict is a Python dict, which keeps the order of insertion, or a set. Its zero value is an empty dict.
type Dict struct {
	container
	entries []Entry
	// index is made by the first search among more than smallDict entries. It holds positions from 1.
	index map[any]int
	isSet bool
}

// Entry is one key of a Dict.
type Entry struct{ Key, Value Value }

const smallDict = 32

// NewDict makes a dict from keys and values in turn.
func NewDict(pairs ...Value) *Dict {
	d := &Dict{entries: make([]Entry, 0, len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		d.Set(pair[0], pair[1])
	}
	return d
}

// DictOf makes a dict that owns entries, whose keys must differ.
func DictOf(entries []Entry) *Dict { return &Dict{entries: entries} }

// NewSet makes a set. Unlike Python's, it keeps the order of insertion.
func NewSet(items []Value) *Dict {
	d := &Dict{isSet: true}
	for _, item := range items {
		d.Set(item, nil)
	}
	return d
}

type compoundKey string

// hashKey is equal for values that Python takes as the same key.
func hashKey(v Value) any {
	switch v := v.(type) {
	case string:
	case bool:
		n, _ := asInt(v)
		return n
	case float64:
		if v == float64(int64(v)) {
			return int64(v)
		}
	case *big.Int:
		return compoundKey(v.String())
	case *Decimal:
		return v.hashKey()
	case *Undefined:
		return compoundKey("")
	case *List:
		key := []byte{'('}
		for _, item := range v.Items {
			if inner, isList := item.(*List); isList {
				// One level is enough for real keys, and bounds the work.
				key = fmt.Appendf(key, "%d:%v,", len(inner.Items), inner.Items)
			} else {
				key = fmt.Appendf(key, "%T:%[1]v,", hashKey(item))
			}
		}
		return compoundKey(key)
	case Keyed:
		return v.Key()
	}
	return v
}

func (d *Dict) find(key Value) int {
	if name, isString := key.(string); isString {
		return d.findField(name)
	}
	hash := hashKey(key)
	if !d.indexed() {
		return slices.IndexFunc(d.entries, func(e Entry) bool { return hashKey(e.Key) == hash })
	}
	return d.index[hash] - 1
}

func (d *Dict) findField(name string) int {
	if d.indexed() {
		return d.index[name] - 1
	}
	for i := range d.entries {
		if key, isString := d.entries[i].Key.(string); isString && key == name {
			return i
		}
	}
	return -1
}

func (d *Dict) valueAt(at int) (Value, bool) {
	if at < 0 {
		return nil, false
	}
	return d.entries[at].Value, true
}

// Get returns a key's value and whether the key is there.
func (d *Dict) Get(key Value) (Value, bool) { return d.valueAt(d.find(key)) }

// Field is Get for a key that is a string.
func (d *Dict) Field(name string) (Value, bool) { return d.valueAt(d.findField(name)) }

// Set gives a key its value.
func (d *Dict) Set(key, value Value) {
	if unknown, isUnknown := key.(*Unknown); isUnknown {
		d.unknown = unknown
	}
	if at := d.find(key); at >= 0 {
		d.entries[at].Value = value
		return
	}
	d.entries = append(d.entries, Entry{key, value})
	if d.index != nil {
		d.index[hashKey(key)] = len(d.entries)
	}
}

func (d *Dict) indexed() bool {
	if d.index == nil && len(d.entries) > smallDict {
		d.index = make(map[any]int, cap(d.entries))
		for i, entry := range d.entries {
			d.index[hashKey(entry.Key)] = i + 1
		}
	}
	return d.index != nil
}

func (d *Dict) remove(s *State, at int) Entry {
	entry := d.entries[at]
	d.entries = slices.Delete(d.entries, at, at+1)
	s.Spend(len(d.entries))
	d.index = nil
	return entry
}

// Len is the number of keys.
func (d *Dict) Len() int { return len(d.entries) }

// Entries are the keys and values in order. The caller must not change them.
func (d *Dict) Entries() []Entry { return d.entries }

// Keys returns the keys in a new slice.
func (d *Dict) Keys() []Value { return d.project(func(e Entry) Value { return e.Key }) }

func (d *Dict) project(part func(Entry) Value) []Value {
	parts := make([]Value, len(d.entries))
	for i, entry := range d.entries {
		parts[i] = part(entry)
	}
	return parts
}

func (d *Dict) pairs() []Value {
	return d.project(func(e Entry) Value { return NewTuple(e.Key, e.Value) })
}

// Clone is a shallow copy.
func (d *Dict) Clone() *Dict {
	return &Dict{entries: slices.Clone(d.entries), isSet: d.isSet}
}
