//go:build !windows

package lsp

import (
	"context"
	"errors"
	"syscall"
	"time"
)

// awaitExit returns true when a process ends, and false when ctx does or the process can't be seen.
// Only its parent can wait for a process, so this asks after it.
func awaitExit(ctx context.Context, pid int) bool {
	isGone := func() bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
	// An editor outside the server's container has an id that means nothing here.
	if isGone() {
		return false
	}
	ticks := time.NewTicker(time.Second)
	defer ticks.Stop()
	for !isGone() {
		select {
		case <-ctx.Done():
			return false
		case <-ticks.C:
		}
	}
	return true
}
