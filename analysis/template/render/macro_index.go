package render

import (
	"iter"
	"maps"
)

// macroIndex lists macros by a key. Its versions share all but their recent changes, so an edit does not copy it.
type macroIndex struct{ settled, recent map[string][]*Macro }

// mostRecent is how many changed keys are kept apart.
const mostRecent = 512

func (x macroIndex) get(key string) []*Macro {
	if macros, changed := x.recent[key]; changed {
		return macros
	}
	return x.settled[key]
}

// with gives an index in which some keys have other lists. It takes the map over.
func (x macroIndex) with(changes map[string][]*Macro) macroIndex {
	for key, macros := range x.recent {
		if _, replaced := changes[key]; !replaced {
			changes[key] = macros
		}
	}
	if x.settled != nil && len(changes) <= mostRecent {
		return macroIndex{x.settled, changes}
	}
	return macroIndex{settled: maps.Collect(macroIndex{x.settled, changes}.all())}
}

// all yields the keys that have macros, in no order.
func (x macroIndex) all() iter.Seq2[string, []*Macro] {
	return func(yield func(string, []*Macro) bool) {
		for key, macros := range x.settled {
			if _, changed := x.recent[key]; !changed && !yield(key, macros) {
				return
			}
		}
		for key, macros := range x.recent {
			if len(macros) > 0 && !yield(key, macros) {
				return
			}
		}
	}
}
