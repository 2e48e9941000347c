package sql

// slab hands out values from chunks that double in size, so that a tree costs few allocations.
type slab[T any] struct {
	free []T
	size int
}

const (
	firstChunk = 8
	lastChunk  = 512
)

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.size = min(max(2*s.size, firstChunk), lastChunk)
		s.free = make([]T, max(s.size, n))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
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
