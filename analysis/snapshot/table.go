package snapshot

import (
	"hash/maphash"
	"iter"
	"maps"
	"slices"
)

// A table's shards hang in a tree of two levels with this many branches each.
const branches = 32

var shardSeed = maphash.MakeSeed()

// table is a map that is cheap to copy: copies share their shards, and a write clones only the one it touches.
// Only the newest copy is ever written.
type table[K comparable, V any] struct {
	groups [branches]*group[K, V]
	// generation counts the copies that were handed out. What bears an older one is shared with them.
	generation int
}

type group[K comparable, V any] struct {
	shards     [branches]map[K]V
	generation int
	// private marks the shards that were made or cloned in this generation.
	private [branches]bool
}

func shardOf[K comparable](key K) (inTable, inGroup uint64) {
	hash := maphash.Comparable(shardSeed, key)
	return hash / branches % branches, hash % branches
}

func (t *table[K, V]) get(key K) (value V) {
	if g, i := shardOf(key); t.groups[g] != nil {
		value = t.groups[g].shards[i][key]
	}
	return value
}

func (t *table[K, V]) set(key K, value V) { t.writable(key)[key] = value }

func (t *table[K, V]) delete(key K) { delete(t.writable(key), key) }

func (t *table[K, V]) writable(key K) map[K]V {
	g, i := shardOf(key)
	if shared := t.groups[g]; shared == nil {
		t.groups[g] = &group[K, V]{generation: t.generation}
	} else if shared.generation != t.generation {
		t.groups[g] = &group[K, V]{shards: shared.shards, generation: t.generation}
	}
	own := t.groups[g]
	if own.shards[i] == nil {
		own.shards[i] = map[K]V{}
	} else if !own.private[i] {
		own.shards[i] = maps.Clone(own.shards[i])
	}
	own.private[i] = true
	return own.shards[i]
}

// share is called when a copy has been handed out.
func (t *table[K, V]) share() { t.generation++ }

func (t *table[K, V]) all() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, g := range t.groups {
			for i := 0; g != nil && i < branches; i++ {
				for key, value := range g.shards[i] {
					if !yield(key, value) {
						return
					}
				}
			}
		}
	}
}

func (t *table[K, V]) values() iter.Seq[V] {
	return func(yield func(V) bool) { t.all()(func(_ K, value V) bool { return yield(value) }) }
}

// lists is a table with several values for a key.
type lists[K, V comparable] struct{ table[K, []V] }

// add may write past the end of an older copy's slice, which that copy never reads.
func (l *lists[K, V]) add(key K, value V) {
	shard := l.writable(key)
	shard[key] = append(shard[key], value)
}

func (l *lists[K, V]) remove(key K, value V) {
	if rest := slices.DeleteFunc(slices.Clone(l.get(key)), func(v V) bool { return v == value }); len(rest) > 0 {
		l.set(key, rest)
	} else {
		l.delete(key)
	}
}

// move lists a value under another key. The zero key stands for none.
func (l *lists[K, V]) move(value V, from, to K) {
	var none K
	if from != to && from != none {
		l.remove(from, value)
	}
	if from != to && to != none {
		l.add(to, value)
	}
}

// list is safe to append to.
func (l *lists[K, V]) list(key K) []V { return slices.Clip(l.get(key)) }
