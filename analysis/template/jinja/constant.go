package jinja

import (
	"math/big"

	"runnel/analysis/text"
)

// Rememberer is a Host that may know what a macro gives when it is called with no arguments.
type Rememberer interface {
	Remembered(s *State, m *Macro) (Value, bool)
}

func (m *Macro) remembered(c *Call) (Value, bool) {
	if len(c.Args)+len(c.Kwargs) > 0 || m.closure != nil || c.Doubt() != nil {
		return nil, false
	}
	if host, remembers := c.host.(Rememberer); remembers {
		return host.Remembered(c.State, m)
	}
	return nil, false
}

// Steps is how much of MaxSteps the render has used.
func (s *State) Steps() int { return s.steps }

// IsPlainData reports whether Adopt loses nothing of a value: it holds no object but namespaces, has no hole in a key,
// and has no part twice or in common with the others.
func IsPlainData(v Value, others ...Value) bool {
	seen := map[Value]bool{}
	isNew := func(part Value) bool {
		was := seen[part]
		seen[part] = true
		return !was
	}
	var isPlain func(v Value, depth int) bool
	isPlain = func(v Value, depth int) bool {
		switch v := v.(type) {
		case nil, bool, int64, *big.Int, float64, string:
			return true
		case *Unknown:
			return v.isPlain()
		case *Undefined:
			return v.Owner == nil
		case *Namespace:
			return isPlain(v.attrs, depth)
		case *List:
			plain := isNew(v) && v.unknown.isPlain() && depth < MaxCallDepth
			for _, item := range v.Items {
				plain = plain && isPlain(item, depth+1)
			}
			return plain
		case *Dict:
			plain := isNew(v) && v.unknown.isPlain() && depth < MaxCallDepth
			for _, entry := range v.entries {
				key, _ := entry.Key.(string)
				_, hasHole := text.FindHole(key)
				plain = plain && !hasHole && !is[*List](entry.Key) && isPlain(entry.Key, depth+1) && isPlain(entry.Value, depth+1)
			}
			return plain
		}
		return false
	}
	for _, other := range others {
		isPlain(other, 0)
	}
	return isPlain(v, 0)
}

// isPlain reports whether an Unknown, which may be nil, has no tie to the render that made it.
func (u *Unknown) isPlain() bool { return u == nil || u.HoldsAll == nil }

// Adopt takes over plain data from another render, which had these holes. The result shares nothing changeable with v.
func (s *State) Adopt(v Value, holes []Hole) Value {
	switch v := v.(type) {
	case string:
		if _, hasHole := text.FindHole(v); hasHole {
			return s.renumbered(v, holes)
		}
	case *Namespace:
		return &Namespace{s.Adopt(v.attrs, holes).(*Dict)}
	case *List:
		list := &List{Kind: v.Kind, Items: make([]Value, len(v.Items))}
		for i, item := range v.Items {
			list.Items[i] = s.Adopt(item, holes)
		}
		list.unknown = v.unknown
		return list
	case *Dict:
		dict := v.Clone()
		for i, entry := range dict.entries {
			dict.entries[i].Value = s.Adopt(entry.Value, holes)
		}
		dict.unknown = v.unknown
		return dict
	}
	return v
}

// renumbered writes another render's holes in a string as this one's.
func (s *State) renumbered(v string, holes []Hole) string {
	return holeWords.ReplaceAllStringFunc(v, func(word string) string {
		if index, found := text.FindHole(word); found && index < len(holes) {
			return s.holeWord(holes[index].Unknown)
		}
		return word
	})
}

// WasChanged reports whether a template has changed a list or a dict, or one inside it.
func WasChanged(v Value) (changed bool) {
	switch v := v.(type) {
	case *List:
		changed = v.changed
		for _, item := range v.Items {
			changed = changed || WasChanged(item)
		}
	case *Dict:
		changed = v.changed
		for _, entry := range v.entries {
			changed = changed || WasChanged(entry.Value)
		}
	}
	return changed
}
