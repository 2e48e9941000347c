// Package alloc paces the garbage collector of the program that imports it.
//
// Go starts packages in the order of their paths. This one's comes before our others', and before the drivers, whose
// tables would otherwise cause two collections at every start.
package alloc

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Loading a project is worth memory for speed. Streaming rows makes garbage with no end, and would fill any room.
const (
	roomForLoading   = 84 << 20
	roomForStreaming = 24 << 20
)

// garbageRoom is the least that the heap may grow between collections.
var garbageRoom atomic.Uint64

func init() {
	setGarbageRoom(roomForLoading)
	paceAfterEachCollection(0)
}

// ExpectStreaming is for a command that goes on to stream rows.
func ExpectStreaming() { setGarbageRoom(roomForStreaming) }

func setGarbageRoom(bytes uint64) {
	garbageRoom.Store(bytes)
	paceCollector()
}

func paceAfterEachCollection(int) {
	paceCollector()
	runtime.AddCleanup(new([32]byte), paceAfterEachCollection, 0)
}

// paceCollector lets the heap grow by two fifths, or by garbageRoom if that is more, unless the user has set GOGC.
// Go's default of doubling collects a small project dozens of times while it loads, and doubles a large one's memory.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestHeap = 4 << 20 // the runtime counts any heap as at least this
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(40, 100*garbageRoom.Load()/max(live[0].Value.Uint64(), smallestHeap))))
}
