package jinja

import "math/big"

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

// IsPlainData reports whether Copy loses nothing of a value: it is known throughout, holds no object but namespaces,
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
		case *Undefined:
			return v.Owner == nil
		case *Namespace:
			return isPlain(v.attrs, depth)
		case *List:
			plain := isNew(v) && v.unknown == nil && depth < MaxCallDepth
			for _, item := range v.Items {
				plain = plain && isPlain(item, depth+1)
			}
			return plain
		case *Dict:
			plain := isNew(v) && v.unknown == nil && depth < MaxCallDepth
			for _, entry := range v.entries {
				plain = plain && isPlain(entry.Key, depth+1) && isPlain(entry.Value, depth+1)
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

// Copy gives plain data that shares nothing changeable with v.
func Copy(v Value) Value {
	switch v := v.(type) {
	case *Namespace:
		return &Namespace{Copy(v.attrs).(*Dict)}
	case *List:
		list := &List{Kind: v.Kind, Items: make([]Value, len(v.Items))}
		for i, item := range v.Items {
			list.Items[i] = Copy(item)
		}
		return list
	case *Dict:
		dict := v.Clone()
		for i, entry := range dict.entries {
			dict.entries[i].Value = Copy(entry.Value)
		}
		return dict
	}
	return v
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
