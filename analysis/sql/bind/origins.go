package bind

import "iter"

// Origins yields every upstream column that is read in any way, maybe more than once.
func (l *Lineage) Origins() iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		all := func(origins []Origin) bool {
			for _, origin := range origins {
				if !yield(origin) {
					return false
				}
			}
			return true
		}
		for _, column := range l.Columns {
			if !all(column.From) {
				return
			}
		}
		_ = all(l.Conditions) && all(l.Uses)
	}
}
