package attempt

import (
	"context"

	"runnel/analysis/template/render"
)

// The config keys of a node's hooks.
const (
	PreHook  = "pre_hook"
	PostHook = "post_hook"
)

// RunHooks runs the node's hooks under a key: those that belong in its transaction, or the others.
func (a *Attempt) RunHooks(ctx context.Context, key string, inTransaction bool) error {
	for _, hook := range render.Hooks(a.Node.Config(), key) {
		if hook.InTransaction != inTransaction {
			continue
		}
		if err := a.Exec(ctx, Rendering{Template: Setting(a.Node, key, hook.SQL)}); err != nil {
			return err
		}
	}
	return nil
}

// RunHeader runs the node's sql_header, if it has one.
func (a *Attempt) RunHeader(ctx context.Context) error {
	header := a.Settings.Header
	if header == "" {
		return nil
	}
	return a.Exec(ctx, Rendering{Template: Setting(a.Node, "sql_header", header)})
}

// Exec renders statements and runs them.
func (a *Attempt) Exec(ctx context.Context, how Rendering) error {
	statements, err := a.Render(ctx, how)
	if err == nil {
		statements, err = withoutTransactions(statements, a.Session)
	}
	if err != nil || statements == "" {
		return err
	}
	a.RanStatements = true
	return a.Session.ExecAll(ctx, statements)
}
