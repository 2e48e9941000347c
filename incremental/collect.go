package incremental

import (
	"context"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
)

// Go collects garbage beside the program, which slows every write of a pointer for as long as that takes. Work on many
// files has no use for short pauses, so it starts each collection a little early, and leaves it all the cores.

// itemsBetweenLooks keeps the cost of looking at the heap low, and leaves a keystroke's few items alone.
const itemsBetweenLooks = 64

// collection is closed when the one that was started here ends. It is nil between two.
var collection atomic.Pointer[chan struct{}]

// makeWayForCollector is called before each item of some work, with the item's number.
func makeWayForCollector(ctx context.Context, item int64) {
	if item < itemsBetweenLooks {
		return
	}
	if item%itemsBetweenLooks == 0 && isCollectionNear() {
		if ended := make(chan struct{}); collection.CompareAndSwap(nil, &ended) {
			go func() {
				runtime.GC()
				collection.Store(nil)
				close(ended)
			}()
		}
	}
	if ended := collection.Load(); ended != nil {
		select {
		case <-*ended:
		case <-ctx.Done():
		}
	}
}

// isCollectionNear reports whether the heap has used 65% of its room. The runtime starts a collection at 70% or later.
func isCollectionNear() bool {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(heap)
	live, used, goal := float64(heap[0].Value.Uint64()), float64(heap[1].Value.Uint64()), float64(heap[2].Value.Uint64())
	return used > live+0.65*(goal-live)
}
