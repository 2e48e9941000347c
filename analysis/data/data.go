// Package data holds the values of settings, whichever file format or template they came from.
//
// A value is nil, bool, int64, float64, string, []any, Map or Unknown. Values are never changed once made.
package data

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Unknown stands for a value that can't be had offline, such as an unset environment variable.
type Unknown struct{ Reason string }

// Map keeps its keys in written order, because templates iterate over vars and configs.
type Map []Entry

// Entry is one key of a Map.
type Entry struct {
	Key   string
	Value any
}

// Of makes a Map from keys, which are strings, and values in turn.
func Of(pairs ...any) Map {
	m := make(Map, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		m = append(m, Entry{pair[0].(string), pair[1]})
	}
	return m
}

// Lookup returns a key's value and whether the key is there.
func (m Map) Lookup(key string) (any, bool) {
	for i := range m {
		if m[i].Key == key {
			return m[i].Value, true
		}
	}
	return nil, false
}

// Get returns a key's value, or nil.
func (m Map) Get(key string) any {
	value, _ := m.Lookup(key)
	return value
}

// With returns a copy in which key has value.
func (m Map) With(key string, value any) Map {
	at := slices.IndexFunc(m, func(e Entry) bool { return e.Key == key })
	if at < 0 {
		return append(slices.Clip(m), Entry{key, value})
	}
	changed := slices.Clone(m)
	changed[at].Value = value
	return changed
}

// String returns a key's scalar as text, or "".
func (m Map) String(key string) string { return String(m.Get(key)) }

// Strings returns a key's list of scalars, or its lone scalar as a list.
func (m Map) Strings(key string) []string { return Strings(m.Get(key)) }

// Map returns a key's nested map, or nil.
func (m Map) Map(key string) Map {
	nested, _ := m.Get(key).(Map)
	return nested
}

// Bool returns a key's truth, or fallback when it has none.
func (m Map) Bool(key string, fallback bool) bool {
	value := m.Get(key)
	if value == nil {
		return fallback
	}
	if truth, err := strconv.ParseBool(String(value)); err == nil {
		return truth
	}
	return fallback
}

// Int returns a key's whole number, or fallback when it has none.
func (m Map) Int(key string, fallback int64) int64 {
	if number, err := strconv.ParseInt(m.String(key), 10, 64); err == nil {
		return number
	}
	return fallback
}

// String returns a scalar as text, and "" for anything else.
func String(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return ""
}

// List returns a list as it is, nothing for nil, and any other value as a list of one.
func List(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// ListOf makes a list of values of one type. It is never nil, so that JSON has an empty list for it.
func ListOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Strings returns the scalars of List(value) as text.
func Strings(value any) []string {
	var texts []string
	for _, item := range List(value) {
		if s := String(item); strings.TrimSpace(s) != "" {
			texts = append(texts, s)
		}
	}
	return texts
}

// MarshalJSON writes an object with the keys in order.
func (m Map) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(m))
	for i, entry := range m {
		member, err := json.Marshal(map[string]any{entry.Key: withoutInfinities(entry.Value)})
		if err != nil {
			return nil, err
		}
		members[i] = member[1 : len(member)-1]
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// withoutInfinities has null for YAML's .inf and .nan, which JSON lacks. A Map inside sees to its own.
func withoutInfinities(value any) any {
	switch value := value.(type) {
	case float64:
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return nil
		}
	case []any:
		items := slices.Clone(value)
		for i, item := range items {
			items[i] = withoutInfinities(item)
		}
		return items
	}
	return value
}

// MarshalJSON writes null: a reason is no value.
func (Unknown) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// UnknownIn finds the first part of a value that is not known.
func UnknownIn(value any) (Unknown, bool) {
	switch value := value.(type) {
	case Unknown:
		return value, true
	case []any:
		for _, item := range value {
			if unknown, found := UnknownIn(item); found {
				return unknown, true
			}
		}
	case Map:
		for _, entry := range value {
			if unknown, found := UnknownIn(entry.Value); found {
				return unknown, true
			}
		}
	}
	return Unknown{}, false
}
