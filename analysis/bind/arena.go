package bind

// arena hands out memory that lasts for one Bind, and is then used again. Nothing in a Result points into it.
type arena[T any] struct {
	chunk []T
	used  int
}

const (
	firstChunk   = 64
	largestChunk = 8192
)

// take returns an empty slice with room for n values.
func (a *arena[T]) take(n int) []T {
	if n > largestChunk/2 {
		return make([]T, 0, n)
	}
	if a.used+n > len(a.chunk) {
		a.chunk, a.used = make([]T, min(max(firstChunk, 2*len(a.chunk), 2*n), largestChunk)), 0
	}
	a.used += n
	return a.chunk[a.used-n : a.used-n : a.used]
}

func (a *arena[T]) put(value T) *T { return &append(a.take(1), value)[0] }

func (a *arena[T]) reset() {
	clear(a.chunk[:a.used])
	a.used = 0
}

// memory is all that one Bind passes on to the next.
type memory struct {
	columns   arena[column]
	slots     arena[slot]
	hashes    arena[uint32]
	relations arena[relation]
	sources   arena[source]
	lists     arena[*source]
	scopes    arena[scope]
	frames    arena[frame]
	aliases   arena[alias]
	ctes      arena[cte]
	leaves    arena[leaf]
	flows     arena[origin]

	// stack holds the origins of the expressions being bound.
	stack []origin
	// arguments holds the values of the arguments of the calls being bound.
	arguments []value
	// reads holds the columns read by the selects being bound.
	reads []read
	// touched are the leaves that the query reads, in order.
	touched []*leaf
}

func (m *memory) reset() {
	for _, a := range [...]interface{ reset() }{
		&m.columns, &m.slots, &m.hashes, &m.relations, &m.sources, &m.lists, &m.scopes, &m.frames, &m.aliases, &m.ctes,
		&m.leaves, &m.flows,
	} {
		a.reset()
	}
	m.stack, m.arguments, m.reads, m.touched = m.stack[:0], m.arguments[:0], m.reads[:0], m.touched[:0]
}
