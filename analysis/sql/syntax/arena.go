package syntax

import (
	"sync"

	"runnel/analysis/slab"
)

// arena holds the commonest parts of one tree.
type arena struct {
	names      slab.Slab[Name]
	literals   slab.Slab[Literal]
	ops        slab.Slab[Op]
	calls      slab.Slab[Call]
	casts      slab.Slab[Cast]
	caseNodes  slab.Slab[Case]
	stars      slab.Slab[Star]
	types      slab.Slab[Type]
	queries    slab.Slab[Query]
	selects    slab.Slab[Select]
	ctes       slab.Slab[CTE]
	tableNames slab.Slab[TableName]
	windows    slab.Slab[Window]
	exprs      lists[Expr]
	idents     lists[Ident]
	items      lists[Item]
	joinLists  lists[Join]
	arms       lists[Arm]
	directions lists[Direction]
	comments   lists[Comment]
	nodes      lists[Node]
	// rarities wait for the nodes around them to end.
	rarities []rarity
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Release lets a later Parse use the tree's memory. No node or slice of the tree may be read afterwards; its strings,
// its Errors and its Refusals stay valid. A tree that is not released is collected as any value is.
func (t *Tree) Release() {
	a := t.arena
	if a == nil {
		return
	}
	t.arena, t.Query, t.Script, t.Comments = nil, nil, Script{}, nil
	for _, used := range []interface{ Reset() }{
		&a.names, &a.literals, &a.ops, &a.calls, &a.casts, &a.caseNodes, &a.stars, &a.types, &a.queries, &a.selects, &a.ctes,
		&a.tableNames, &a.windows, &a.exprs, &a.idents, &a.items, &a.joinLists, &a.arms, &a.directions, &a.comments, &a.nodes,
	} {
		used.Reset()
	}
	arenas.Put(a)
}

// lists builds slices whose length isn't known ahead. Lists nest, so their items wait on one stack.
type lists[T any] struct {
	slab.Slab[T]
	stack []T
}

// begin starts a list; pass its result to end.
func (l *lists[T]) begin() int { return len(l.stack) }

func (l *lists[T]) add(item T) { l.stack = append(l.stack, item) }

func (l *lists[T]) end(begin int) []T {
	list := l.of(l.stack[begin:]...)
	l.stack = l.stack[:begin]
	return list
}

func (l *lists[T]) of(items ...T) []T {
	if len(items) == 0 {
		return nil
	}
	return append(l.Room(len(items)), items...)
}

// pop ends a list of one item, and returns that.
func (l *lists[T]) pop() T {
	item := l.stack[len(l.stack)-1]
	l.stack = l.stack[:len(l.stack)-1]
	return item
}
