package handoff

import (
	"context"
	"os/exec"
	"slices"

	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/deferral"
)

// WithDeferringDbt is WithDbt for a command that defers to a baseline, which may be nil.
func WithDeferringDbt(ctx context.Context, s *snapshot.Snapshot, baseline *deferral.Baseline, arguments []string, use func(cmd *exec.Cmd, artifacts string) error) error {
	request := Request{Invocation: &attempt.Invocation{Snapshot: s, Baseline: baseline}}
	return request.withDeferral(ctx, func(flags []string) error { return WithDbt(ctx, s, slices.Concat(arguments, flags), use) })
}
