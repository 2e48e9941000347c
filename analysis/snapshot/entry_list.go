package snapshot

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
)

// entryList has the nodes that templates find in `graph`, by id. It is made when one first needs them all,
// and is shared until an entry changes. It is nil while there is no node.
type entryList struct {
	once sync.Once
	all  atomic.Pointer[[]*render.Entry]
	// earlier is the list of an earlier snapshot, if there is one that differs only in the changed nodes.
	earlier []*render.Entry
	changed []project.ID
}

// mostChanges is how many are worth mending in an earlier list.
const mostChanges = 64

// without gives the list to use once a node's entry has changed.
func (l *entryList) without(id project.ID) *entryList {
	if l == nil {
		return &entryList{}
	}
	if all := l.all.Load(); all != nil {
		return &entryList{earlier: *all, changed: []project.ID{id}}
	}
	switch {
	case slices.Contains(l.changed, id):
		return &entryList{earlier: l.earlier, changed: l.changed}
	case l.earlier != nil && len(l.changed) < mostChanges:
		return &entryList{earlier: l.earlier, changed: append(slices.Clip(l.changed), id)}
	}
	return &entryList{}
}

func (l *entryList) list(s *Snapshot) []*render.Entry {
	if l == nil {
		return nil
	}
	l.once.Do(func() {
		all := slices.DeleteFunc(slices.Clone(l.earlier), func(entry *render.Entry) bool { return slices.Contains(l.changed, entry.ID) })
		nodes := s.All()
		if l.earlier != nil {
			nodes = slices.Values(s.Lookup(l.changed))
		}
		for node := range nodes {
			if entry, isListed := node.DbtEntry(); isListed {
				all = append(all, entry.WithUniqueID())
			}
		}
		slices.SortFunc(all, func(a, b *render.Entry) int { return cmp.Compare(a.ID, b.ID) })
		l.all.Store(&all)
	})
	return *l.all.Load()
}
