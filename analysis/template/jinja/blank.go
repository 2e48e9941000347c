package jinja

import "iter"

// BlankWatcher is a Host that wants to hear of each name that is turned into no text because nothing defines it.
type BlankWatcher interface {
	Blank(s *State, name string)
}

// watchBlank returns a value that is about to become text.
func (s *State) watchBlank(v Value) Value {
	undefined, isUndefined := v.(*Undefined)
	if !isUndefined || !undefined.IsName {
		return v
	}
	watcher, watches := s.host.(BlankWatcher)
	warns := !s.insistent && !s.tolerant && !s.failed
	if watches && warns && !s.template.setsUnderIf(undefined.Name) {
		watcher.Blank(s, undefined.Name)
	}
	return v
}

// setsUnderIf reports whether a name is set in a branch, so that it may be meant to be blank in the other.
func (t *Template) setsUnderIf(name string) (sets bool) {
	isTarget := func(target Expr) bool {
		written, isName := target.(*Name)
		return isName && written.Name == name
	}
	Walk(t.Body, func(n Node) bool {
		branch, isIf := n.(*If)
		if !isIf {
			return !sets
		}
		Inspect(branch, func(n Node) bool {
			switch n := n.(type) {
			case *Set:
				sets = sets || isTarget(n.Target)
			case *Capture:
				sets = sets || isTarget(n.Target)
			}
			return !sets
		})
		return false
	})
	return sets
}

// Variables yields the names that the running code has set, or was given.
func (s *State) Variables() iter.Seq[string] {
	return func(yield func(string) bool) {
		for sc := s.scope; sc != nil; sc = sc.parent {
			for _, variable := range sc.vars {
				if !yield(variable.Name) {
					return
				}
			}
		}
	}
}
