package dbtnode

import (
	"slices"

	"runnel/analysis/data"
)

// filled has the keys of defaults and no others, each with the given value if there is one.
func filled(defaults, given data.Map) data.Map {
	result := slices.Clone(defaults)
	for i := range result {
		if value := given.Get(result[i].Key); value != nil {
			result[i].Value = value
		}
	}
	return result
}

// updated is Python's dict.update, on a copy of base.
func updated(base data.Map, changes ...data.Map) data.Map {
	result := append(data.Map{}, base...)
	for _, entry := range slices.Concat(changes...) {
		if at := slices.IndexFunc(result, func(e data.Entry) bool { return e.Key == entry.Key }); at >= 0 {
			result[at].Value = entry.Value
		} else {
			result = append(result, entry)
		}
	}
	return result
}

func without(entries data.Map, keys ...string) data.Map {
	return slices.DeleteFunc(updated(entries), func(e data.Entry) bool { return slices.Contains(keys, e.Key) })
}

// nones is a map of keys that have no value.
func nones(keys ...string) data.Map {
	entries := make(data.Map, len(keys))
	for i, key := range keys {
		entries[i].Key = key
	}
	return entries
}

// eachMap converts the maps in a list.
func eachMap(list any, convert func(data.Map) data.Map) []any {
	converted := []any{}
	for _, item := range data.List(list) {
		if entries, isMap := item.(data.Map); isMap {
			converted = append(converted, convert(entries))
		}
	}
	return converted
}

// ifMap converts a map, and gives nil for anything else.
func ifMap(value any, convert func(data.Map) data.Map) any {
	if entries, isMap := value.(data.Map); isMap {
		return convert(entries)
	}
	return nil
}

func orNone(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// distinct keeps the first of each text.
func distinct(texts []string) (kept []string) {
	for _, s := range texts {
		if !slices.Contains(kept, s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func sortedSet(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}
