package engine

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
)

// ScanGuard stands between a query and a warehouse that bills by the bytes read.
type ScanGuard struct {
	// AskAbove is the most bytes that a query may read unasked. With 0, queries are not measured.
	AskAbove int64
	// Tell, if set, shows the user what a query is about to read.
	Tell func(message string)
	// Confirm shows the same, and asks whether to go on. With none, the answer is no.
	Confirm func(ctx context.Context, message string) bool
}

// Admit tells or asks the user about a query that will read so many bytes, and fails if it must not run.
func (g ScanGuard) Admit(ctx context.Context, bytes int64) error {
	if g.AskAbove == 0 || bytes <= 0 {
		return nil
	}
	size := humanize.Bytes(uint64(bytes))
	message := "This query will read " + size + "."
	switch {
	case bytes > g.AskAbove && (g.Confirm == nil || !g.Confirm(ctx, message)):
		return &Error{Offset: -1, Class: ErrTooLarge, Message: fmt.Sprintf(
			"The query was not run, because it would read %s. Confirm it, as with --yes, or raise ask_above_bytes in runnel.yml, which is %s",
			size, humanize.Bytes(uint64(max(g.AskAbove, 0))))}
	case bytes <= g.AskAbove && g.Tell != nil:
		g.Tell(message)
	}
	return nil
}
