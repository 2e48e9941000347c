package incremental

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"runnel/analysis/diag"
	"runnel/analysis/text"
)

// inParallel does work for each item until ctx ends. An item that was not finished by then has a nil result.
func inParallel[Item, Result any](ctx context.Context, items []Item, work func(Item) *Result) []*Result {
	results := make([]*Result, len(items))
	var next atomic.Int64
	var panicked atomic.Pointer[string]
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(new(fmt.Sprint(cause)))
			}
		}()
		for i := next.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = next.Add(1) - 1 {
			if len(items) >= manyItems {
				makeWayForCollector(ctx)
			}
			// Work that ctx cut short may have given up half-way.
			if result := work(items[i]); ctx.Err() == nil {
				results[i] = result
			}
			if ctx.Done() != nil {
				// With every core busy, the goroutine that would end ctx waits up to 10 ms for its turn.
				runtime.Gosched()
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
	if cause := panicked.Load(); cause != nil {
		// Only the caller's goroutine can recover.
		panic(*cause)
	}
	return results
}

// guarded turns a panic in the work on one file into a finding there, so that the rest is still analysed.
func guarded[Result any](at text.Location, work func() Result, failed func([]diag.Diagnostic) Result) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = failed([]diag.Diagnostic{
				diag.Warningf(diag.InternalError, at, "Runnel failed on this file: %s", fmt.Sprint(cause)).
					WithHelp("This is a fault in Runnel, not in the project. Please report it."),
			})
		}
	}()
	return work()
}
