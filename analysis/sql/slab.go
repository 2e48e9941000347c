package sql

import "sync"

// arena holds the commonest parts of one tree.
type arena struct {
	names    slab[Name]
	literals slab[Literal]
	ops      slab[Op]
	calls    slab[Call]
	casts    slab[Cast]
	types    slab[Type]
	exprs    lists[Expr]
	idents   lists[Ident]
	items    lists[Item]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Release lets a later Parse use the tree's memory. No node or slice of the tree may be read afterwards; its strings
// and its Errors stay valid. A tree that is not released is collected as any value is.
func (t *Tree) Release() {
	a := t.arena
	if a == nil {
		return
	}
	t.arena, t.Query = nil, nil
	for _, used := range []interface{ reset() }{&a.names, &a.literals, &a.ops, &a.calls, &a.casts, &a.types, &a.exprs, &a.idents, &a.items} {
		used.reset()
	}
	arenas.Put(a)
}

// slab hands out values from chunks that double in size, so that a tree costs few allocations.
type slab[T any] struct {
	chunk []T
	used  int
}

const (
	firstChunk = 4
	lastChunk  = 2048
)

func (s *slab[T]) take(n int) []T {
	if len(s.chunk)-s.used < n {
		s.chunk, s.used = make([]T, max(min(2*len(s.chunk), lastChunk), firstChunk, n)), 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// reset keeps the last chunk, which is the largest.
func (s *slab[T]) reset() {
	clear(s.chunk[:s.used])
	s.used = 0
}

func (s *slab[T]) new(value T) *T {
	node := &s.take(1)[0]
	*node = value
	return node
}

// lists builds slices whose length isn't known ahead. Lists nest, so their items wait on one stack.
type lists[T any] struct {
	slab[T]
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
	list := l.take(len(items))
	copy(list, items)
	return list
}
