// Package parallel spreads many small pieces of work over the cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for the numbers below count, on every core, until one call fails or ctx ends.
func Each(ctx context.Context, count int, work func(i int) error) error {
	return EachOn(ctx, runtime.GOMAXPROCS(0), count, work)
}

// EachOn is Each on some number of goroutines, the caller's among them. A goroutine takes one piece of work after another,
// because a new one would have to grow its stack again, which costs a parser or a template a good part of its time.
func EachOn(ctx context.Context, goroutines, count int, work func(i int) error) error {
	var next atomic.Int64
	drain := func() error {
		for i := int(next.Add(1) - 1); i < count && ctx.Err() == nil; i = int(next.Add(1) - 1) {
			if err := work(i); err != nil {
				next.Store(int64(count))
				return err
			}
		}
		return ctx.Err()
	}
	var helpers errgroup.Group
	for range min(goroutines, count) - 1 {
		helpers.Go(drain)
	}
	own := drain()
	return cmp.Or(helpers.Wait(), own)
}
