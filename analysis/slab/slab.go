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
	values := s.Room(n)[:n]
	clear(values)
	return values
}

// Room returns an empty slice with room for n values.
func (s *Slab[T]) Room(n int) []T {
	if n > largestChunk/2 {
		return make([]T, 0, n)
	}
	if s.used+n > len(s.chunk) {
		s.grow(n)
	}
	s.used += n
	return s.chunk[s.used-n : s.used-n : s.used]
}

// Next returns a pointer to a value that the caller must set whole.
func (s *Slab[T]) Next() *T {
	if s.used == len(s.chunk) {
		s.grow(1)
	}
	s.used++
	return &s.chunk[s.used-1]
}

// New returns a pointer to a copy of value.
func (s *Slab[T]) New(value T) *T {
	place := s.Next()
	*place = value
	return place
}

func (s *Slab[T]) grow(n int) {
	s.chunk, s.used = make([]T, min(max(firstChunk, 2*len(s.chunk), 2*n), largestChunk)), 0
}

// Reset takes back all that was handed out. It keeps the last chunk, which is the largest, and leaves the old values
// in it, since most will be written over. So a slab belongs in a sync.Pool, which lets go of it when it is idle.
func (s *Slab[T]) Reset() { s.used = 0 }
