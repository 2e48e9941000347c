package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// garbageRoom is the least that the heap may grow between collections.
const garbageRoom = 72 << 20

func init() {
	if os.Getenv("GOGC") == "" {
		paceCollector(0)
	}
}

// paceCollector lets the heap grow by about a third, or by garbageRoom if that is more, and is called again after each collection.
// Go's default of doubling collects a small project dozens of times while it loads, and doubles a large one's memory.
func paceCollector(int) {
	const smallestHeap = 4 << 20 // the runtime counts any heap as at least this
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(35, 100*garbageRoom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new([32]byte), paceCollector, 0)
}
