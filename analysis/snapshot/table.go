package snapshot

import (
	"hash/maphash"
	"iter"
	"maps"
	"slices"
)

const shardCount = 512

var shardSeed = maphash.MakeSeed()

// table is a map that is cheap to copy: copies share their shards, and a write clones only the one it touches.
// Only the newest copy is ever written.
type table[K comparable, V any] struct {
	shards [shardCount]map[K]V
	// private marks the shards that no older copy can see.
	private [shardCount]bool
}

func shardOf[K comparable](key K) uint64 { return maphash.Comparable(shardSeed, key) % shardCount }

func (t *table[K, V]) get(key K) V { return t.shards[shardOf(key)][key] }

func (t *table[K, V]) set(key K, value V) { t.writable(key)[key] = value }

func (t *table[K, V]) delete(key K) { delete(t.writable(key), key) }

func (t *table[K, V]) writable(key K) map[K]V {
	i := shardOf(key)
	switch {
	case t.shards[i] == nil:
		t.shards[i] = map[K]V{}
	case !t.private[i]:
		t.shards[i] = maps.Clone(t.shards[i])
	}
	t.private[i] = true
	return t.shards[i]
}

// share is called when a copy has been handed out.
func (t *table[K, V]) share() { clear(t.private[:]) }

func (t *table[K, V]) all() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for i := range t.shards {
			for key, value := range t.shards[i] {
				if !yield(key, value) {
					return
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

// list is safe to append to.
func (l *lists[K, V]) list(key K) []V { return slices.Clip(l.get(key)) }
