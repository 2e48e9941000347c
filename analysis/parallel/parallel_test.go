package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEachDoesEveryPieceOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		done := make([]int, count)
		err := EachOn(t.Context(), 4, count, func(i int) error { done[i]++; return nil })
		if err != nil || !slices.Equal(done, slices.Repeat([]int{1}, count)) {
			t.Errorf("of %d: %v, %v", count, done, err)
		}
	}
}

func TestEachStopsEarly(t *testing.T) {
	failure := errors.New("failed")
	ctx, cancel := context.WithCancel(t.Context())
	for _, c := range []struct {
		stop func() error
		want error
	}{{func() error { return failure }, failure}, {func() error { cancel(); return nil }, context.Canceled}} {
		calls := 0
		err := EachOn(ctx, 1, 10, func(int) error { calls++; return c.stop() })
		if calls != 1 || !errors.Is(err, c.want) {
			t.Errorf("%d calls gave %v, want one and %v", calls, err, c.want)
		}
	}
}
