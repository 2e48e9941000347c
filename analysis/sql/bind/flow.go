package bind

import (
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// leaf is an end of lineage: a column of an upstream node, or the reason why a trace stops.
type leaf struct {
	node         project.ID
	column, path string
	stop         *stop
	// turn stands for a column of a recursive CTE as of the turn before.
	turn *column
	// failure stands for a value that fails once it is computed. It is 1 more than the position of its problem.
	failure int32

	touched, joined, filtered, output bool
	// stamp and position find the leaf in the list that is being freed of repeats.
	stamp, position int32
}

// stop is why something isn't known: a group for statistics, and words for a person.
// With no group it is only a note on origins that are there.
type stop struct{ group, reason string }

// The groups of Result.Unresolved.
const (
	bySyntax        = "syntax error"
	byHole          = "hole among the outputs"
	byOutsideTable  = "table function outside the project"
	byUnknownColumn = "unknown column"
	byDynamic       = "columns chosen at run time"
	byPosition      = "column taken by position from an open relation"
	byLimit         = "limit exceeded"
	byNoQuery       = "not a query"
)

var (
	syntaxStop  = &stop{bySyntax, "the SQL has a syntax error"}
	unknownStop = &stop{byUnknownColumn, "it reads a column that doesn't exist"}
	dynamicStop = &stop{byDynamic, "the engine chooses the columns when the query runs"}
	// marked is the origin of the expressions that Input.Mark picks. It explains nothing.
	marked    = &stop{}
	placeStop = &stop{byPosition, "it is taken by position from a relation whose columns aren't all known"}
)

// origin is a leaf, and how a value comes from it.
type origin struct {
	*leaf
	kind Kind
	// computed says that the value is no longer the leaf itself, so that its fields aren't the leaf's.
	computed bool
}

// flow is all the origins of a value, without repeats. It is never changed.
type flow []origin

func (b *binder) push(origins flow) {
	b.spend(len(origins))
	b.stack = append(b.stack, origins...)
}

// raise makes the origins above mark at least of that kind.
func (b *binder) raise(mark int, kind Kind) {
	for i := mark; i < len(b.stack); i++ {
		o := &b.stack[i]
		o.kind, o.computed = max(o.kind, kind), o.computed || kind >= Derived
	}
}

// collect takes the origins above mark off the stack.
func (b *binder) collect(mark int) flow {
	b.stamp++
	distinct := b.stack[mark:mark]
	for _, o := range b.stack[mark:] {
		if o.stamp != b.stamp {
			o.stamp, o.position = b.stamp, int32(len(distinct))
			distinct = append(distinct, o)
			continue
		}
		first := &distinct[o.position]
		first.kind, first.computed = max(first.kind, o.kind), first.computed || o.computed
	}
	b.stack = b.stack[:mark]
	return append(b.flows.Room(len(distinct)), distinct...)
}

// raised is a flow after a step of that kind.
func (b *binder) raised(origins flow, kind Kind) flow {
	if kind == Direct {
		return origins
	}
	mark := len(b.stack)
	b.push(origins)
	b.raise(mark, kind)
	return b.collect(mark)
}

// consume takes the origins above mark off the stack, as used to join, to filter or, for other kinds, in some other way.
func (b *binder) consume(mark int, kind Kind) {
	for _, o := range b.stack[mark:] {
		b.touch(o.leaf)
		o.joined, o.filtered = o.joined || kind == Joined, o.filtered || kind == Filtered
	}
	b.stack = b.stack[:mark]
}

func (b *binder) touch(l *leaf) {
	if !l.touched && l.node != "" {
		l.touched = true
		b.touched = append(b.touched, l)
	}
}

// narrow makes the origins above mark those of one field of their value.
func (b *binder) narrow(mark int, field string) {
	for i := mark; i < len(b.stack); i++ {
		o := &b.stack[i]
		o.kind = max(o.kind, Derived)
		if o.computed || o.node == "" {
			continue
		}
		path := strings.TrimPrefix(o.path+"."+field, ".")
		b.spend(len(path))
		o.leaf = b.sharedLeaf(leaf{node: o.node, column: o.column, path: path})
	}
}

// sharedLeaf returns one leaf for all that are equal.
func (b *binder) sharedLeaf(l leaf) *leaf {
	key := leafKey{node: l.node, column: l.column, path: l.path}
	if l.stop != nil {
		key.stop = *l.stop
	}
	if b.shared[key] == nil {
		if b.shared == nil {
			b.shared = map[leafKey]*leaf{}
		}
		b.shared[key] = b.leaves.New(l)
	}
	return b.shared[key]
}

type leafKey struct {
	node         project.ID
	column, path string
	stop         stop
}

func (b *binder) flowOf(l *leaf) flow { return append(b.flows.Room(1), origin{leaf: l}) }

func (b *binder) stopped(why *stop) flow { return b.flowOf(b.sharedLeaf(leaf{stop: why})) }

// holeIn explains the first hole written in a node, or else the syntax error that must be there.
func (b *binder) holeIn(node syntax.Node) *stop { return b.holeAt(node.Extent()) }

func (b *binder) holeAt(span text.RenderedSpan) *stop {
	index, found := text.FindHole(b.text(span))
	switch {
	case !found && len(b.Tree.Errors) > 0:
		return syntaxStop
	case found && index < len(b.Holes) && b.Holes[index] != "":
		return &stop{byHole, b.Holes[index]}
	}
	return &stop{byHole, "part of the SQL is known only when the model is built"}
}

func (b *binder) holdsHole(span text.RenderedSpan) bool { return b.Tree.Holes && hasHole(b.text(span)) }

func (b *binder) text(span text.RenderedSpan) string {
	if span.Start < 0 || span.Len() < 0 || int(span.End) > len(b.SQL) {
		return ""
	}
	return span.In(b.SQL)
}

func outsideStop(table string) *stop {
	return &stop{byOutsideTable, fmt.Sprintf("%s is not a node of the project", table)}
}
