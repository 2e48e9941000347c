package lsp

import (
	"context"

	"runnel/runner/deferral"
)

// baseline is the target that builds, tests and previews defer to, or nil.
func (c *nodeCall) baseline(ctx context.Context) (*deferral.Baseline, error) {
	c.mu.Lock()
	options := deferral.Options{Target: c.settings.DeferTo, StateDir: c.settings.DeferState, Favor: c.settings.FavorState}
	c.mu.Unlock()
	return deferral.Load(ctx, c.snapshot, options)
}
