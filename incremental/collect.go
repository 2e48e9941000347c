package incremental

import (
	"context"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// Go collects garbage beside the program, which slows every write of a pointer for as long as that takes. Work on many
// files has no use for short pauses, so it starts each collection a little early, and leaves it all the cores.

// manyItems leaves a keystroke's few items alone.
const manyItems = 8

var (
	// collection is closed when the one that was started here ends. It is nil between two.
	collection atomic.Pointer[chan struct{}]
	// lastLook is the millisecond in which the heap was last looked at, which is too costly to do for each item.
	lastLook atomic.Int64
)

// makeWayForCollector is called before each item of some work.
func makeWayForCollector(ctx context.Context) {
	if now := time.Now().UnixMilli(); lastLook.Load() != now && lastLook.Swap(now) != now && isCollectionNear() {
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

// isCollectionNear reports whether the heap has used nearly 70% of its room. From there on, the runtime may have started
// a collection of its own, and ours would be a second.
func isCollectionNear() bool {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(heap)
	live, used, goal := float64(heap[0].Value.Uint64()), float64(heap[1].Value.Uint64()), float64(heap[2].Value.Uint64())
	share := (used - live) / (goal - live)
	return 0.6 < share && share < 0.7
}
