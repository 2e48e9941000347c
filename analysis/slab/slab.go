// Package slab hands out many small values from few allocations, and can use the memory again.
package slab

const (
	firstChunk   = 4
	largestChunk = 8192
)

// Slab cuts values from chunks that double in size. The zero value is ready.
type Slab[T any] struct {
	chunk []T
	used  int
}

// Take returns n zero values. Appending to them touches no neighbour.
func (s *Slab[T]) Take(n int) []T {
	if n > largestChunk/2 {
		return make([]T, n)
	}
	if s.used+n > len(s.chunk) {
		s.chunk, s.used = make([]T, min(max(firstChunk, 2*len(s.chunk), 2*n), largestChunk)), 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// Room returns an empty slice with room for n values.
func (s *Slab[T]) Room(n int) []T { return s.Take(n)[:0] }

// New returns a pointer to a copy of value.
func (s *Slab[T]) New(value T) *T { return &append(s.Room(1), value)[0] }

// Reset takes back all that was handed out. It keeps the last chunk, which is the largest.
func (s *Slab[T]) Reset() {
	clear(s.chunk[:s.used])
	s.used = 0
}
