package attempt

import (
	"context"
)

// The config keys of a node's hooks.
const (
	PreHook  = "pre_hook"
	PostHook = "post_hook"
)

// RunHooks runs the node's hooks under a key: those that belong in its transaction, or the others.
func (a *Attempt) RunHooks(ctx context.Context, key string, inTransaction bool) error {
	ranAny := false
	for _, hook := range a.Node.Config().Hooks(key) {
		if hook.InTransaction != inTransaction {
			continue
		}
		if err := a.Exec(ctx, Rendering{Template: Setting(a.Node, key, hook.SQL)}); err != nil {
			return err
		}
		ranAny = true
	}
	if !ranAny {
		return nil
	}
	// The ROLLBACK of a later hook must not reach back over the node's own work.
	return a.Session.EndScripts(ctx, nil)
}

// RunHeader runs the node's sql_header, if it has one.
func (a *Attempt) RunHeader(ctx context.Context) error {
	header := a.Settings.Header
	if header == "" {
		return nil
	}
	return a.Session.EndScripts(ctx, a.Exec(ctx, Rendering{Template: Setting(a.Node, "sql_header", header)}))
}

// Exec renders statements and runs them. A transaction that they begin stays open for the next hook.
func (a *Attempt) Exec(ctx context.Context, how Rendering) error {
	statements, err := a.render(ctx, how)
	if err != nil || statements == "" {
		return err
	}
	if err := a.Deferred.CheckOnlyReads(a.DB, statements); err != nil {
		return err
	}
	a.RanStatements = true
	return a.Session.ExecScript(ctx, statements)
}
