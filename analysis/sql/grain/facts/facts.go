// Package facts holds what is known of a relation's rows: which columns tell them apart, which are never null, and
// which a join has repeated. Facts have no positions, so they can be part of a signature. Names match in any letter case.
package facts

import (
	"reflect"
	"slices"
	"strings"
)

// Facts never change once made. None is the least that can be known.
type Facts struct {
	Keys    []Key
	NotNull Names
	// RowNumbers count from 1, so that `< 2` leaves one value.
	RowNumbers Names
	// Constants are the columns that hold one literal in every row.
	Constants []Constant
	Parts     []Part
	// MayBeCoarser says that fewer columns than those of a key are likely to be unique too, as after a filter on
	// is_current. The keys hold, but are no evidence that other columns repeat.
	MayBeCoarser bool
}

// None is shared, so that callers need no check for nil.
var None = &Facts{}

// Key is a set of columns that no two rows agree in. One with no columns says that there is at most one row.
type Key struct {
	Columns Names
	// NullsRepeat leaves out the rows with a null in the key, as SQL's UNIQUE and dbt's unique test do.
	NullsRepeat bool
	Because     Reason
}

// Reason is what makes a key, such as "GROUP BY", and the node where that is. In is "" for the query at hand.
type Reason struct {
	What, In string
	// Loose says that the key lists all that was selected, as DISTINCT does, so that some of it may only describe the rest.
	Loose bool
}

// Constant is a column and its literal, as SQL.
type Constant struct{ Column, Value string }

// Part is the columns that come from one row of a table which a query has joined to others.
type Part struct {
	Columns Names
	// Rest adds the columns that an open relation does not list.
	Rest bool
	// Keys tell one such row from another.
	Keys []Key
	// Padded says that an outer join gives nulls where it finds no such row.
	Padded  bool
	Repeats []Repeat
}

// Repeat is evidence that a join gives one row of a table several times.
type Repeat struct {
	// Table has the rows that repeat, once for each row of By that they meet. Key is that of By.
	Table, By string
	Key       Names
	// Node is the id of the node that has the join, In its name, and Join counts the joins before it there.
	// Node is "" for the query at hand.
	Node, In string
	Join     int
	// On are the columns of Table that the join matches.
	On Names
	// LookedUp says that Table was joined to By rather than the reverse, and Optional that this was an outer join.
	LookedUp, Optional bool
	// Cures are sets of the relation's columns that tell the copies apart.
	Cures []Names
}

// Names are those of some columns.
type Names []string

// Has reports whether a name is among them.
func (n Names) Has(name string) bool { return n.Index(name) >= 0 }

// Index is the position of a name, or -1.
func (n Names) Index(name string) int {
	return slices.IndexFunc(n, func(other string) bool { return Same(name, other) })
}

// Within reports whether others has them all.
func (n Names) Within(others Names) bool {
	return !slices.ContainsFunc(n, func(name string) bool { return !others.Has(name) })
}

func (n Names) String() string { return strings.Join(n, ", ") }

// Same reports whether two names differ in letter case at most.
func Same(a, b string) bool { return len(a) == len(b) && (a == b || strings.EqualFold(a, b)) }

// Equal reports whether dependants would see no difference.
func (f *Facts) Equal(other *Facts) bool { return f == other || reflect.DeepEqual(f, other) }

// IsEmpty reports whether nothing is known.
func (f *Facts) IsEmpty() bool {
	return len(f.Keys)+len(f.NotNull)+len(f.Constants)+len(f.Parts) == 0
}

// Smallest lists the keys that hold no other, shortest first.
func (f *Facts) Smallest() []Key {
	keys := slices.Clone(f.Keys)
	slices.SortStableFunc(keys, func(a, b Key) int { return len(a.Columns) - len(b.Columns) })
	var smallest []Key
	for _, key := range keys {
		if !slices.ContainsFunc(smallest, func(kept Key) bool { return kept.Columns.Within(key.Columns) }) {
			smallest = append(smallest, key)
		}
	}
	return smallest
}

// KeyColumns are those of the smallest keys. No list is nil.
func (f *Facts) KeyColumns() []Names {
	columns := []Names{}
	for _, key := range f.Smallest() {
		columns = append(columns, append(Names{}, key.Columns...))
	}
	return columns
}

// Has reports whether a part has a column. listed says that the relation lists it.
func (p *Part) Has(column string, listed bool) bool {
	return p.Rest && !listed || p.Columns.Has(column)
}

// BlamesOwnJoin reports whether a join of the query at hand repeats any part.
func (f *Facts) BlamesOwnJoin() bool {
	return slices.ContainsFunc(f.Parts, func(part Part) bool {
		return slices.ContainsFunc(part.Repeats, func(r Repeat) bool { return r.Node == "" })
	})
}
