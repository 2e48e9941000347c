package lsp

import (
	"context"
	"os"
)

// awaitExit returns true when a process ends, and false if it can't be seen.
func awaitExit(_ context.Context, pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_, err = process.Wait()
	}
	return err == nil
}
