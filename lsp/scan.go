package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"runnel/runner/engine"
)

// guardScans has the editor show what a billed query will read, and ask when that is much.
func (s *server) guardScans(options *engine.Options) {
	const run = "Run"
	options.Scan.Tell = func(message string) { s.tell(protocol.MessageTypeInfo, "%s", message) }
	options.Scan.Confirm = func(ctx context.Context, notice string) bool {
		chosen, _ := s.choose(ctx, protocol.MessageTypeWarning, notice, run, "Cancel")
		return chosen == run
	}
}
