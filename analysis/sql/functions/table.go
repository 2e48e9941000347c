package functions

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"runnel/analysis/sql/types"
)

// Table is the functions of one dialect. It finds their lines on first use, and parses each when it is first called.
type Table struct {
	Types *types.System
	// Generated comes from the engine's catalog. Written is ours, and has the last word.
	Generated, Written string

	// Prefer has the kinds that an argument is converted to, best first, when no overload takes it as it is.
	Prefer []types.Kind
	// Exhaustive says that a parameter lists the types that are converted to its own too, as probing finds them.
	Exhaustive bool
	// Untried are the kinds that the engine was not asked about, so that the overloads say nothing of them.
	Untried []types.Kind
	// Qualifiers may stand before the name of a built-in function. They are in lower case.
	Qualifiers []string
	// Derive, if set, makes a function that is not listed from one that is, or returns nil.
	Derive func(t *Table, name string) *Function
	// Demands are what functions ask of their arguments besides a type.
	Demands []Demand
	// Refine, if set, corrects the type of a call where that depends on more than the overloads can say.
	Refine func(f *Function, args []Argument, result types.Type) types.Type

	// ForgetsSizes says that no result has a length or digits, even where it hands an argument on.
	ForgetsSizes bool
	// Overloadable says that users can add overloads to the built-in functions.
	Overloadable bool
	// OwnAreQualified says that a function which users have stored can only be called with its schema.
	OwnAreQualified bool
	// FromManual says that no engine has confirmed the types of the parameters.
	FromManual bool
	// ExactCase says that letter case matters, except in the names that are listed in lower case.
	ExactCase bool
	// Unusual says that its results are no guide to those of other engines, as where a date is text.
	Unusual bool

	// members are the tables of a Union.
	members []*Table

	indexing sync.Once
	// index leads from a name in lower case to its last entry.
	index    map[string]int32
	entries  []entry
	families []string
	sorting  sync.Once
	sorted   []string
	// made has what Derive has given, by name.
	made sync.Map
}

// entry is a name on a line, with the overloads that follow it.
type entry struct {
	name, overloads string
	kind            Kind
	// replaces says that it hides the generated entries.
	generated, replaces bool
	// previous is the entry before it with the same name, or -1.
	previous int32
	parsed   atomic.Pointer[Function]
}

// longestName is more than any listed name has.
const longestName = 96

// Find looks for a function in any letter case. It returns nil for one that is not listed.
func (t *Table) Find(name string) *Function {
	if t.members != nil {
		return t.derived(name)
	}
	last, found := t.lookUp(name)
	if !found {
		return t.derived(name)
	}
	e := &t.entries[last]
	if e.parsed.Load() == nil {
		e.parsed.CompareAndSwap(nil, t.parse(last))
	}
	return e.parsed.Load()
}

// derived makes a function by Derive, once.
func (t *Table) derived(name string) *Function {
	if t.Derive == nil {
		return nil
	}
	if f, found := t.made.Load(name); found {
		return f.(*Function)
	}
	name = strings.Clone(name)
	f := t.Derive(t, name)
	if f != nil {
		t.made.Store(name, f)
	}
	return f
}

func (t *Table) lookUp(name string) (last int32, found bool) {
	var buffer [longestName]byte
	if len(name) > len(buffer) {
		return 0, false
	}
	for i, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		buffer[i] = c
	}
	t.indexing.Do(t.buildIndex)
	last, found = t.index[string(buffer[:len(name)])]
	return last, found
}

// Miscased reports whether a listed function's name is written in a letter case that the engine refuses.
func (t *Table) Miscased(name string) bool {
	if !t.ExactCase {
		return false
	}
	last, found := t.lookUp(name)
	for i := last; found && i >= 0; i = t.entries[i].previous {
		if listed := t.entries[i].name; listed == name || listed == strings.ToLower(listed) {
			return false
		}
	}
	return found
}

// InFamily reports whether a name belongs to a family of functions whose members are not listed.
func (t *Table) InFamily(name string) bool {
	t.indexing.Do(t.buildIndex)
	lower := strings.ToLower(name)
	return slices.ContainsFunc(t.families, func(prefix string) bool { return strings.HasPrefix(lower, prefix) }) ||
		slices.ContainsFunc(t.members, func(member *Table) bool { return member.InFamily(name) })
}

// Names lists the functions, in the order of their text. It parses none.
func (t *Table) Names(yield func(string) bool) {
	t.indexing.Do(t.buildIndex)
	for i := range t.entries {
		if e := &t.entries[i]; e.previous < 0 && !yield(e.name) {
			return
		}
	}
}

func (t *Table) buildIndex() {
	if t.members != nil {
		t.indexMembers()
		return
	}
	// The room is a guess, which spares most of the growing.
	room := (len(t.Generated) + len(t.Written)) / 32
	t.index, t.entries = make(map[string]int32, room), make([]entry, 0, room)
	t.indexText(t.Generated, true)
	t.indexText(t.Written, false)
}

func (t *Table) indexText(text string, generated bool) {
	kind := Scalar
	for text != "" {
		var block string
		block, text = cutBlock(text)
		names, _, hasParams := strings.Cut(block, "(")
		switch {
		case block == "" || block[0] == '#':
		case block[0] == '[':
			kind = Kind(slices.Index(kindNames[:], strings.Trim(block, "[]")))
		case !hasParams:
			t.families = append(t.families, strings.Fields(strings.ReplaceAll(block, "*", ""))...)
		default:
			overloads := block[len(names):]
			names, adds := strings.CutPrefix(names, "+")
			for name := range strings.SplitSeq(names, " ") {
				e := t.add(name)
				e.overloads, e.kind, e.generated, e.replaces = overloads, kind, generated, !generated && !adds
			}
		}
	}
}

func (t *Table) add(name string) *entry {
	key := strings.ToLower(name)
	previous, found := t.index[key]
	if !found {
		previous = -1
	}
	t.index[key] = int32(len(t.entries))
	t.entries = append(t.entries, entry{name: name, previous: previous})
	return &t.entries[len(t.entries)-1]
}

// cutBlock cuts off a line and the indented ones after it.
func cutBlock(text string) (block, rest string) {
	for end := 0; ; end++ {
		length := strings.IndexByte(text[end:], '\n')
		if length < 0 {
			return text, ""
		}
		end += length
		if !strings.HasPrefix(text[end+1:], " ") {
			return strings.TrimSuffix(text[:end], "\r"), text[end+1:]
		}
	}
}
