package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Loading a project is worth memory for speed. Streaming rows makes garbage with no end, and would fill any room.
const (
	roomForLoading   = 72 << 20
	roomForStreaming = 24 << 20
)

// garbageRoom is the least that the heap may grow between collections.
var garbageRoom atomic.Int64

func init() {
	setGarbageRoom(roomForLoading)
	paceAfterEachCollection(0)
}

func setGarbageRoom(bytes int64) {
	garbageRoom.Store(bytes)
	paceCollector()
}

func paceAfterEachCollection(int) {
	paceCollector()
	runtime.AddCleanup(new([32]byte), paceAfterEachCollection, 0)
}

// paceCollector sets how far the heap may grow, unless the user has set GOGC. Go's default of doubling collects a small
// project dozens of times while it loads, and takes 10,000 models past 400 MB. Far beyond that size, doubling is right.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const (
		smallestHeap = 4 << 20 // the runtime counts any heap as at least this
		notDoubled   = 160 << 20
	)
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), smallestHeap)
	debug.SetGCPercent(int(100 * max(garbageRoom.Load(), live-notDoubled) / live))
}
