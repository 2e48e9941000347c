package bind

import (
	"runnel/analysis/slab"
	"runnel/analysis/sql/functions"
)

// memory is all that one Bind passes on to the next. Of a Result, only Info and Detail point into it.
type memory struct {
	info Info

	columns   slab.Slab[column]
	slots     slab.Slab[slot]
	hashes    slab.Slab[uint32]
	relations slab.Slab[relation]
	sources   slab.Slab[source]
	lists     slab.Slab[*source]
	scopes    slab.Slab[scope]
	frames    slab.Slab[frame]
	aliases   slab.Slab[alias]
	ctes      slab.Slab[cte]
	leaves    slab.Slab[leaf]
	flows     slab.Slab[origin]

	// stack holds the origins of the expressions being bound.
	stack []origin
	// arguments holds the values of the arguments of the calls being bound.
	arguments []value
	// passing holds the arguments of the call whose overload is being found.
	passing []functions.Argument
	// touched are the leaves that the query reads, in order.
	touched []*leaf
}

func (m *memory) reset() {
	for _, a := range [...]interface{ Reset() }{
		&m.columns, &m.slots, &m.hashes, &m.relations, &m.sources, &m.lists, &m.scopes, &m.frames, &m.aliases, &m.ctes,
		&m.leaves, &m.flows,
	} {
		a.Reset()
	}
	m.info.reset()
	m.stack, m.arguments, m.touched = m.stack[:0], m.arguments[:0], m.touched[:0]
}
