package incremental

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"runnel/analysis/diag"
	"runnel/analysis/parallel"
	"runnel/analysis/text"
)

// inParallel does work for each item until ctx ends. An item that was not finished by then has a nil result.
func inParallel[Item, Result any](ctx context.Context, items []Item, work func(Item) *Result) []*Result {
	results := make([]*Result, len(items))
	var panicked atomic.Pointer[string]
	_ = parallel.Each(ctx, len(items), func(i int) error {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(new(fmt.Sprint(cause)))
			}
		}()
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
		return nil
	})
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
