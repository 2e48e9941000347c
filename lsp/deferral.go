package lsp

import (
	"context"

	"runnel/runner/deferral"
)

// baseline is the target that builds, tests and previews defer to, or nil.
func (c *nodeCall) baseline(ctx context.Context) (*deferral.Baseline, error) {
	return deferral.Load(ctx, c.snapshot, c.deferOptions())
}

func (c *nodeCall) deferOptions() deferral.Options {
	if c.DeferTo != "" {
		return deferral.Options{Target: c.DeferTo}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return deferral.Options{Target: c.settings.DeferTo, StateDir: c.settings.DeferState, Favor: c.settings.FavorState}
}
